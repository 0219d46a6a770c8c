package io.waypost.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Delivery;
import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HttpApiTest {
    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    private Web web;

    @BeforeEach
    void start() throws Exception {
        web = new Web(hub);
        hub.addUser("root", "admin");
        hub.addUser("ann", "application");
        hub.addUser("lamp", "device");
    }

    private static Message next(Iterator<String> lines, String event) {
        assertThat(lines.next()).isEqualTo("event: " + event);
        return Message.of(MessageJson.readAttributes(
                lines.next().substring("data: ".length()).getBytes(UTF_8)));
    }

    @Test
    void publishesPutsAndTellsAsItsUser() {
        Hub reader = hub.connectAs("ann");
        Recorder heard = Recorder.on(reader, "plant/#");

        assertThat(web.post(
                                "ann",
                                "api/publish",
                                "{'topic': 'plant/a', 'attributes': {'n': 9007199254740993}, 'body': 'é'}")
                        .json()
                        .integer("receivers"))
                .isEqualTo(1);
        assertThat(web.post("ann", "api/put", "{'queue': 'jobs', 'bodyBase64': '/w==', 'key': 'k'}")
                        .json()
                        .bool("stored"))
                .isTrue();
        assertThat(web.post("ann", "api/put", "{'queue': 'jobs', 'key': 'k'}")
                        .json()
                        .bool("stored"))
                .isFalse();
        web.post("root", "api/tell", "{'mailbox': 'ann', 'body': 'hello'}").json();

        Delivery delivery = heard.next();
        assertThat(delivery.message())
                .isEqualTo(Message.of("n", 9007199254740993L).withBody("é".getBytes(UTF_8)));
        assertThat(delivery.sender().name()).isEqualTo("ann/http");
        assertThat(Jobs.take(reader.queue("jobs")).message().body()).containsExactly(0xff);
        assertThat(reader.mailbox("ann").pop().orElseThrow().sender().user()).isEqualTo("root");
        assertThat(web.get("ann", "api/presence?name=ann").json().groups("peers"))
                .singleElement()
                .extracting(peer -> peer.string("address"))
                .isEqualTo(reader.address().orElseThrow());
    }

    @Test
    void aUserWithNoRoleMayDoNothingAndNobodyGetsInWithoutALogin() {
        hub.addUser("new");
        hub.connect("writer").queue("jobs").put(Message.EMPTY).join();
        for (String path : List.of(
                "api/status",
                "api/presence",
                "api/clients",
                "api/losses",
                "api/subscriptions",
                "api/queues",
                "api/mailboxes",
                "api/topology",
                "api/links",
                "api/routes",
                "api/subscribe?pattern=a",
                "api/browse?queue=jobs",
                "metrics")) {
            web.get("new", path).failed(403, "\"new\" may not");
            web.get("", path).failed(401, "Log in");
        }
        Map.of(
                        "publish",
                        "'topic': 'a'",
                        "put",
                        "'queue': 'jobs'",
                        "tell",
                        "'mailbox': 'ann'",
                        "pause",
                        "'queue': 'jobs'",
                        "resume",
                        "'queue': 'jobs'",
                        "replay",
                        "'queue': 'jobs'",
                        "trace",
                        "'user': 'ann', 'topic': 'a'")
                .forEach((path, fields) ->
                        web.post("new", "api/" + path, "{" + fields + "}").failed(403, "\"new\" may not"));
    }

    @Test
    void aLoginHoldsOnlyForItsPasswordAndEndsWithIt() {
        String token = web.post("ann", "api/session", "").json().string("token");
        HttpRequest.Builder byToken = web.request("", "api/status").header("Authorization", "Bearer " + token);
        web.send(byToken).json();
        web.get("ann", "api/status").json();

        Web.Answer wrong = web.send(web.request("", "api/status").header("Authorization", Web.basic("ann", "wrong")));
        wrong.failed(401, "The user or password is wrong.");
        assertThat(wrong.headers().firstValue("WWW-Authenticate"))
                .get()
                .asString()
                .startsWith("Basic");

        hub.auth.accounts().setPassword("ann", "another one");
        await().untilAsserted(() -> web.send(byToken).failed(401, "has changed"));
        web.get("ann", "api/status").failed(401, "wrong");
    }

    @Test
    void itsClientGoesWithTheConnectionOrOnceTheSessionIsIdle() throws IOException {
        try (Socket socket = openRaw("api/status")) {
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 200");
            assertThat(hub.connection("ann/http").string("from")).isEqualTo("http:127.0.0.1:" + socket.getLocalPort());
        }
        await().until(() -> hub.status().integer("clients") == 0);

        web.post("ann", "api/session", "").json();
        assertThat(hub.status().integer("clients")).isEqualTo(1);
        web.console.configure(Map.of("listeners", "tcp:127.0.0.1:0", "sessionIdleSeconds", 1));
        await().until(() -> hub.status().integer("clients") == 0);
    }

    private Socket openRaw(String path) throws IOException {
        Socket socket = new Socket("127.0.0.1", URI.create(web.url()).getPort());
        socket.getOutputStream()
                .write("GET /%s HTTP/1.1\r\nHost: hub\r\nAuthorization: %s\r\n\r\n"
                        .formatted(path, Web.basic("ann", TestHub.PASSWORD))
                        .getBytes(UTF_8));
        return socket;
    }

    @Test
    void anotherSitesPageChangesAndReadsNothingEvenWithTheBrowsersPassword() {
        HttpRequest.BodyPublisher put = HttpRequest.BodyPublishers.ofString("{\"queue\": \"jobs\"}");
        String own = web.url().replaceFirst("/$", "");
        for (List<String> header : List.of(
                List.of("Origin", "http://127.0.0.1:1"),
                List.of("Origin", "null"),
                List.of("Sec-Fetch-Site", "same-site"),
                List.of("Sec-Fetch-Site", "cross-site"))) {
            web.send(web.request("root", "api/put")
                            .header(header.get(0), header.get(1))
                            .POST(put))
                    .failed(403, "another site");
            web.send(web.request("root", "api/status").header(header.get(0), header.get(1)))
                    .failed(403, "another site");
        }
        web.get("root", "api/put?queue=jobs").failed(404, "GET /api/put");
        web.send(web.request("root", "api/put").header("Origin", own).POST(put)).json();

        assertThat(hub.connect("counter").queue("jobs").size()).isEqualTo(1);
    }

    @Test
    void badInputIsNamed() {
        hub.set("maxMessageBytes", 2000);
        web.post("ann", "api/publish", "hello").failed(400, "Bad JSON");
        web.post("ann", "api/publish", "{'body': 'x'}").failed(400, "\"topic\" is missing");
        web.post("ann", "api/publish", "{'topic': 'a', 'bdy': 'x'}").failed(400, "\"bdy\" is not a field");
        web.post("ann", "api/publish", "{'topic': 'a', 'body': {}}").failed(400, "\"body\" must be text");
        web.post("ann", "api/publish", "{'topic': 'a/#'}").failed(400, "a/#");
        web.post("ann", "api/publish", "{'topic': 'a', 'body': '%s'}".formatted("x".repeat(3000)))
                .failed(413, "maxMessageBytes");
        web.post("ann", "api/put", "{'queue': 'a', 'ttlMillis': -1}").failed(400, "");
        web.post("ann", "api/tell", "{'mailbox': 'nobody'}").failed(404, "no user \"nobody\"");
        web.get("ann", "api/subscribe?pattern=a&filter=x").failed(400, "\"filter\" is not a parameter");
        web.get("ann", "api/subscribe?pattern=a&where=x%3E").failed(400, "");
        web.get("ann", "api/subscribe?pattern=%ff").failed(400, "UTF-8");
        web.get("root", "api/clients?count=x").failed(400, "whole number");
        web.get("", "missing.js").failed(404, "missing.js");
        web.post("ann", "api/publish", "{'topic': 'a', 'body': '%s'}".formatted("x".repeat(80_000)))
                .failed(413, "A request may have");
        assertThat(web.post("ann", "api/publish", "\uFEFF{'topic': 'a'}\r\n")
                        .json()
                        .integer("receivers"))
                .isZero();
    }

    @Test
    void aStreamHasEveryMatchInOrderAndNoBodyPassesForAnEvent() {
        Hub writer = hub.connect("writer");
        writer.retain("plant/a/t", Message.of("n", 0)).join();
        try (Stream<String> stream = web.stream("ann", "pattern=plant/+/t&where=n+%3E%3D+0&retained=true")) {
            Iterator<String> lines = stream.iterator();
            assertThat(next(lines, "subscribed").list("patterns", String.class)).containsExactly("plant/+/t");
            assertThat(next(lines, "message").bool("retained")).isTrue();
            String forged = "\n\nevent: gap\r\ndata: {}\n\n";
            writer.publish("plant/b/t", Message.of("n", -1));
            IntStream.range(1, 5000)
                    .forEach(n -> writer.publish("plant/b/t", Message.of("n", n).withBody(forged.getBytes(UTF_8))));

            for (int n = 1; n < 5000; n++) {
                Message event = next(lines, "message");
                assertThat(event.group("attributes").integer("n") + event.string("body"))
                        .isEqualTo(n + forged);
            }
        }
        await().until(() -> hub.broker.interests().isEmpty());
    }

    @Test
    void aSampleCountsWhatItLeavesOutAndCutsBodiesBetweenCharacters() {
        Hub writer = hub.connect("writer");
        try (Stream<String> stream = web.stream("ann", "pattern=a&rate=2&bodyBytes=3")) {
            Iterator<String> lines = stream.iterator();
            next(lines, "subscribed");
            IntStream.range(0, 20_000).forEach(n -> writer.publish("a", Message.ofText("ééé")));

            Message first = next(lines, "message");
            assertThat(first.string("body") + first.integer("bodySize")).isEqualTo("é6");
            long shown = 1;
            long skipped = 0;
            while (shown + skipped < 20_000) {
                String data = lines.next() + lines.next();
                shown += data.startsWith("event: message") ? 1 : 0;
                skipped += data.startsWith("event: skipped") ? Long.parseLong(data.replaceAll("\\D", "")) : 0;
            }
            assertThat(shown + skipped).isEqualTo(20_000);
            assertThat(skipped).isGreaterThan(19_000);
        }
    }

    @Test
    void aFrozenReaderOfAStreamIsShedAndOfASampleHoldsUpNobody() throws IOException {
        hub.set("stallSeconds", 1);
        Hub writer = hub.connect("writer");
        try (Socket sample = openRaw("api/subscribe?pattern=sampled&rate=1000000");
                Socket whole = openRaw("api/subscribe?pattern=whole")) {
            assertThat(sample.getInputStream().read() + whole.getInputStream().read())
                    .isEqualTo(2 * 'H');

            IntStream.range(0, 600).forEach(n -> writer.publish("sampled", new byte[100_000]));
            writer.flush();
            assertThat(hub.status().groups("shed")).isEmpty();

            IntStream.range(0, 600).forEach(n -> writer.publish("whole", new byte[100_000]));
            writer.flush();
            assertThat(hub.status().groups("shed")).singleElement().asString().contains("ann");
        }
    }

    @Test
    void streamsAreLimitedAndEachErrorIsCounted() {
        web.console.configure(Map.of("listeners", "tcp:127.0.0.1:0", "maxStreams", 1));
        try (Stream<String> only = web.stream("ann", "pattern=a")) {
            next(only.iterator(), "subscribed");
            web.get("ann", "api/subscribe?pattern=b").failed(503, "maxStreams");
        }

        assertThat(web.get("ann", "metrics").text()).contains("waypost_http_errors_total{cause=\"503\"} 1.0");
        await().until(() -> web.get("ann", "api/subscribe").status() == 400);
    }

    @Test
    void takesALargeBodyOfUnknownLength() {
        Recorder heard = Recorder.on(hub.connect("reader"), "a");
        String body = "x".repeat(3_000_000);
        byte[] json = "{\"topic\": \"a\", \"body\": \"%s\"}".formatted(body).getBytes(UTF_8);

        web.send(web.request("ann", "api/publish")
                        .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(json))))
                .json();

        assertThat(heard.nextText().equals(body)).isTrue();
    }

    @Test
    void browsesPausesAndReplays() {
        MessageQueue jobs = hub.connect("worker").queue("jobs");
        Jobs.put(jobs, "poison", "fine");
        Jobs.take(jobs).reject("It is bad.");
        await().until(() -> jobs.deadLetters().size() == 1);

        Message dead = web.get("ann", "api/browse?queue=jobs/dead")
                .json()
                .groups("messages")
                .getFirst();
        web.post("ann", "api/pause", "{'queue': 'jobs'}").failed(403, "queue-pause");
        assertThat(web.post("root", "api/pause", "{'queue': 'jobs'}").json().bool("changed"))
                .isTrue();
        assertThat(web.post("root", "api/replay", "{'queue': 'jobs'}").json().integer("count"))
                .isEqualTo(1);

        assertThat(dead.string("body") + ": " + dead.group("deadLetter").string("reason"))
                .isEqualTo("poison: It is bad.");
        assertThat(jobs.take(Duration.ZERO)).isEmpty();
        web.post("root", "api/resume", "{'queue': 'jobs'}").json();
        assertThat(Jobs.of(jobs, 2).finish(2)).containsExactly("fine", "poison");
    }

    @Test
    void isReadyOnlyWhileEveryPartIsAndSaysNothingElse() {
        assertThat(web.get("", "health/ready").text()).isEqualTo("{\"ready\":true}\n");

        hub.stopBroker();
        web.console.unsetHubs(web.hubs);

        assertThat(web.get("", "health/ready").status()).isEqualTo(503);
        assertThat(web.get("", "health/live").json().bool("live")).isTrue();
        web.get("ann", "api/status").failed(503, "not ready");
    }

    @Test
    void metricsCountLossesByCauseAndClientsCannotMakeMoreSeries() {
        hub.addUser("prometheus", "monitor");
        Hub writer = hub.connect("writer");
        Jobs.put(writer.queue("deep \"one\"\\"), "1", "2");
        Supplier<List<String>> series = () -> web.get("prometheus", "metrics")
                .text()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .toList();
        IntConsumer grow = round -> IntStream.range(0, 110)
                .mapToObj(n -> writer.queue("q" + round + "/" + n).put(Message.EMPTY))
                .toList()
                .forEach(CompletableFuture::join);
        grow.accept(1);
        List<String> before = series.get();

        grow.accept(2);
        IntStream.range(0, 3)
                .forEach(n -> web.post("lamp", "api/publish", "{'topic': 'valve/%d'}".formatted(n))
                        .failed(403, "may not"));

        assertThat(before).contains("waypost_refused_requests_total{cause=\"denied\"} 0.0");
        assertThat(series.get())
                .hasSameSizeAs(before)
                .contains(
                        "waypost_ready 1.0",
                        "waypost_refused_requests_total{cause=\"denied\"} 3.0",
                        "waypost_shed_clients_total{cause=\"slow_listener\"} 0.0",
                        "waypost_broker_subscriptions 0.0",
                        "waypost_queue_depth{queue=\"deep \\\"one\\\"\\\\\"} 2.0");
        assertThat(web.get("ann", "metrics").text()).contains("waypost_clients").doesNotContain("deep");
    }

    @Test
    void beyondLoopbackItNeedsTls() {
        web.console.configure(Map.of("listeners", "tcp:127.0.0.1:0, tcp:0.0.0.0:0"));
        assertThat(hub.problems()).singleElement().asString().contains("Console", "needs TLS");

        web.console.configure(Map.of("listeners", "tcp:127.0.0.1:0;anonymous=true"));
        assertThat(hub.problems()).anyMatch(problem -> problem.contains("listeners: The console takes only passwords"));
        web.get("", "api/status").failed(401, "Log in");
    }
}
