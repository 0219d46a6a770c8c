package io.waypost.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.client.internal.LocalHubs;
import io.waypost.console.internal.WebConsole;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.launch.Framework;

/** A hub's console, on a servlet whiteboard in a framework of its own, and a client for it. */
final class Web implements AutoCloseable {
    final WebConsole console;
    final LocalHubs hubs;
    private final TestHub hub;
    private final Framework framework;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Answer(int status, String text, java.net.http.HttpHeaders headers) {
        Message json() {
            assertThat(status).as(text).isEqualTo(200);
            return Message.of(MessageJson.readAttributes(text.getBytes(UTF_8)));
        }

        void failed(int expected, String sentence) {
            assertThat(status).as(text).isEqualTo(expected);
            assertThat(MessageJson.readAttributes(text.getBytes(UTF_8)).get("error"))
                    .asString()
                    .contains(sentence);
        }
    }

    /** The hub closes it. */
    Web(TestHub hub) throws Exception {
        this.hub = hub;
        framework = new FrameworkFactory()
                .newFramework(Map.of(
                        "org.osgi.framework.storage",
                        hub.etc.resolve("osgi").toString(),
                        "felix.service.urlhandlers",
                        "false"));
        framework.start();
        console = new WebConsole(
                hub.dispatcher.status(),
                hub.dispatcher.sessions(),
                hub.dispatcher.gateways(),
                framework.getBundleContext(),
                Map.of("listeners", "tcp:127.0.0.1:0"));
        hubs = new LocalHubs(hub.dispatcher, "io.waypost.console");
        console.setHubs(hubs);
        hub.dispatcher.status().sources().add(console);
        hub.own(this);
    }

    String url() {
        return Message.of(console.figures()).list("console", String.class).getFirst();
    }

    static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    /** An empty user gives no login. */
    HttpRequest.Builder request(String user, String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url() + path));
        return user.isEmpty() ? request : request.header("Authorization", basic(user, TestHub.PASSWORD));
    }

    Answer send(HttpRequest.Builder request) {
        HttpResponse<String> response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(response.statusCode(), response.body(), response.headers());
    }

    Answer get(String user, String path) {
        return send(request(user, path));
    }

    /** Single quotes stand for double ones. */
    Answer post(String user, String path, String json) {
        return send(request(user, path).POST(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"'))));
    }

    /** The lines of a stream of events, but for blank ones and comments. */
    Stream<String> stream(String user, String query) {
        HttpResponse<Stream<String>> response = http.sendAsync(
                        request(user, "api/subscribe?" + query).build(), HttpResponse.BodyHandlers.ofLines())
                .join();
        assertThat(response.headers().firstValue("Content-Type")).hasValue("text/event-stream");
        return response.body().filter(line -> line.length() > 1);
    }

    @Override
    public void close() throws Exception {
        http.shutdownNow();
        hub.dispatcher.status().sources().remove(console);
        console.close();
        framework.stop();
        framework.waitForStop(0);
    }
}
