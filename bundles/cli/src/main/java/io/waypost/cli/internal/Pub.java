package io.waypost.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Hub;
import io.waypost.client.Observer;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Publishes one message, or one for each line of input. */
@Command(
        name = "pub",
        description = "Publishes messages, and succeeds once the hub has them all.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  pub plant/boiler/temperature 'too hot' -a celsius=31.5 -a site=north",
            "  pub logs/web --lines < access.log",
            "  echo '{\"celsius\": 31.5}' | pub plant/boiler/temperature --json-lines"
        })
public final class Pub implements Verb {

    private static final Pattern NUMBER_OR_BOOLEAN =
            Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");

    @Parameters(index = "0", paramLabel = "TOPIC", description = "Levels joined by /.")
    private String topic = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "BODY", description = "Text; empty if left out.")
    private @Nullable String body;

    @Option(
            names = {"-a", "--attribute"},
            paramLabel = "NAME=VALUE",
            description = "A JSON number or boolean, or else text.")
    private List<String> attributes = new ArrayList<>();

    @Option(names = "--lines", description = "Sends each line of standard input as a body.")
    private boolean lines;

    @Option(names = "--json-lines", description = "Sends each line of standard input, a JSON object, as attributes.")
    private boolean jsonLines;

    private volatile boolean failed;

    @Override
    public void run(Terminal terminal) throws IOException {
        if (lines && (jsonLines || body != null)) {
            throw ErrorCode.INVALID.because(
                    "--lines takes its bodies from standard input, so it goes with neither BODY nor --json-lines.");
        }
        TopicName.encode(topic);
        Message given = Message.builder()
                .attributes(parseAttributes())
                .text(body == null ? "" : body)
                .build();
        try (Hub hub = terminal.connect("waypost pub")) {
            if (lines || jsonLines) {
                publishLines(hub, new Lines(terminal.in(), hub.limits().bytes()), given);
            } else {
                hub.publish(topic, given);
            }
            hub.flush();
        }
    }

    private Map<String, @Nullable Object> parseAttributes() {
        Map<String, @Nullable Object> parsed = new HashMap<>();
        for (String attribute : attributes) {
            int equals = attribute.indexOf('=');
            if (equals < 1) {
                throw ErrorCode.INVALID.because("%s is not NAME=VALUE.".formatted(Printable.quote(attribute)));
            }
            String name = attribute.substring(0, equals);
            if (parsed.put(name, parseValue(attribute.substring(equals + 1))) != null) {
                throw ErrorCode.INVALID.because("The attribute %s is given twice.".formatted(Printable.quote(name)));
            }
        }
        return parsed;
    }

    private static @Nullable Object parseValue(String text) {
        return NUMBER_OR_BOOLEAN.matcher(text).matches()
                ? MessageJson.readAttributes(("{\"value\":" + text + "}").getBytes(UTF_8))
                        .get("value")
                : text;
    }

    private void publishLines(Hub hub, Lines input, Message given) throws IOException {
        hub.observe(new Observer() {
            @Override
            public void sendFailed(WaypostException cause) {
                failed = true;
            }
        });
        try {
            for (byte[] line = input.next(); line != null && !failed; line = input.next()) {
                if (lines) {
                    hub.publish(topic, given.withBody(line));
                } else if (!new String(line, UTF_8).isBlank()) {
                    Message message = given.toBuilder()
                            .attributes(MessageJson.readAttributes(line))
                            .build();
                    // Checked here, where the number of the line is known.
                    hub.limits().check(message);
                    hub.publish(topic, message);
                }
            }
        } catch (WaypostException e) {
            if (e.code() != ErrorCode.INVALID && e.code() != ErrorCode.LIMIT) {
                throw e;
            }
            hub.flush();
            throw e.code()
                    .because(
                            "Line %d: %s Only the lines before it were published."
                                    .formatted(input.number(), e.getMessage()),
                            e);
        }
    }
}
