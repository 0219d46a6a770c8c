package io.waypost.console.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page's files. They hold nothing of the hub's, and so need no login. */
@SuppressWarnings("serial")
final class PageServlet extends Endpoint {
    private static final Pattern FILE = Pattern.compile("GET /(?<name>[\\w.]+\\.(?<type>html|css|js|svg))");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    PageServlet(Failures failures) {
        super(failures);
    }

    @Override
    boolean isPublic() {
        return true;
    }

    @Override
    void serve(Call call) throws IOException {
        Matcher file = FILE.matcher(call.route().replaceFirst(" /$", " /index.html"));
        try (InputStream content =
                file.matches() ? PageServlet.class.getResourceAsStream("page/" + file.group("name")) : null) {
            if (content == null) {
                throw call.unknown();
            }
            call.response.setContentType(TYPES.get(file.group("type")) + ";charset=utf-8");
            content.transferTo(call.response.getOutputStream());
        }
    }
}
