package io.waypost.itests;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.waypost.harness.Distribution;
import io.waypost.message.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {

    @RegisterExtension
    final TestHub hub = new TestHub();

    private Run run(String... arguments) {
        return feed("", arguments);
    }

    private Run feed(String input, String... arguments) {
        return new Run(hub, Map.of(), input.getBytes(UTF_8), null, arguments);
    }

    @Test
    void subPrintsEachBodyAsItIsUpToTheCount() {
        Run sub = run("sub", "a/#", "--count", "4").says("subscribed\n");

        for (String body : List.of("héllo\u001b[0m", "@pom.xml", "-5", "", "one too many")) {
            run("pub", "a/b", body).succeeds();
        }

        assertThat(sub.succeeds()).isEqualTo("héllo\u001b[0m\n@pom.xml\n-5\n\n");
    }

    @Test
    void subJsonShowsTypedAttributesAndBinaryBodies() throws IOException {
        Run sub = run("sub", "a", "--count", "2", "--json").says("subscribed\n");

        run(
                        "pub",
                        "a",
                        "hi",
                        "-a",
                        "n=7",
                        "-a",
                        "x=-1.5e2",
                        "-a",
                        "ok=true",
                        "-a",
                        "zip=007",
                        "-a",
                        "s=a=b,c",
                        "-a",
                        "none=null",
                        "-a",
                        "e=")
                .succeeds();
        hub.connect("binary").publish("a", Message.ofBody(new byte[] {-1, 0}));

        List<String> lines = sub.succeeds().lines().toList();
        JsonNode first = new ObjectMapper().readTree(lines.get(0));
        assertThat(first.fieldNames()).toIterable().containsExactly("topic", "sender", "time", "attributes", "body");
        assertThat(first.get("attributes"))
                .hasToString(
                        "{\"e\":\"\",\"n\":7,\"none\":\"null\",\"ok\":true,\"s\":\"a=b,c\",\"x\":-150.0,\"zip\":\"007\"}");
        assertThat(first.at("/sender/user").asText()).isEqualTo("admin");
        assertThat(lines.get(1)).endsWith("\"bodyBase64\":\"/wA=\"}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"é\n\n b \n", "é\n\n b ", "\uFEFFé\r\n\r\n b \r\n"})
    void pubLinesTakesAFileHoweverItWasSaved(String input) {
        Recorder recorder = Recorder.on(hub.connect("receiver"), "a");

        feed(input, "pub", "a", "--lines").succeeds();
        run("pub", "a", "end").succeeds();

        assertThat(Stream.generate(recorder::nextText).limit(4)).containsExactly("é", "", " b ", "end");
    }

    @Test
    void pubJsonLinesStopsAtTheLineThatIsWrong() {
        Recorder recorder = Recorder.on(hub.connect("receiver"), "a");

        feed(
                        "{\"n\": 1}\r\n\r\n{\"n\": 2, \"site\": \"b\"}\n{n: 3}\n{\"n\": 4}\n",
                        "pub",
                        "a",
                        "--json-lines",
                        "-a",
                        "site=a")
                .fails(2, "Line 4: Bad JSON");
        run("pub", "a").succeeds();

        assertThat(Stream.generate(() -> recorder.next().message().attributes().toString())
                        .limit(3))
                .containsExactly("{n=1, site=a}", "{n=2, site=b}", "{}");
    }

    @Test
    void aSlowSubGetsAllOfALargePubLines() {
        hub.set("maxOutboxBytes", 1 << 20).set("stallSeconds", 1);
        byte[] input = IntStream.range(0, 600_000)
                .mapToObj(number -> "%0100d\n".formatted(number))
                .collect(Collectors.joining())
                .getBytes(UTF_8);
        ByteArrayOutputStream slowPipe = new ByteArrayOutputStream() {
            @Override
            public void write(byte[] bytes, int from, int length) {
                LockSupport.parkNanos(length * 50L);
                super.write(bytes, from, length);
            }
        };
        Run sub = new Run(hub, Map.of(), new byte[0], slowPipe, "sub", "a", "--count", "600000").says("subscribed\n");

        new Run(hub, Map.of(), input, null, "pub", "a", "--lines").succeeds();

        sub.succeeds();
        assertThat(Arrays.mismatch(slowPipe.toByteArray(), input)).isEqualTo(-1);
    }

    @Test
    void eachKindOfFailureHasItsOwnExitCode() throws IOException {
        hub.addUser("d1", "device");
        String password = Files.writeString(hub.etc.resolve("d1"), "\uFEFF" + TestHub.PASSWORD + "\r\n")
                .toString();

        run("pub", "devices/d1/a", "--user", "d1", "--password-file", password).succeeds();

        run("pub").fails(2, "TOPIC");
        run("pub", "a/#").fails(2, "are for subscribing");
        run("pub", "a", "-a", "n=1", "-a", "n=2").fails(2, "given twice");
        run("sub", "a", "--timeout", "soon").fails(2, "not a number of seconds");
        new Run(hub, Map.of(), "a\nb".getBytes(UTF_16), null, "pub", "a", "--lines").fails(2, "UTF-16");
        run("pub", "a", "--user", "d1", "--password-file", "absent").fails(3, "Cannot read absent: no such file");
        run("--hub", "ka:127.0.0.1:" + Distribution.freePort(), "pub", "a").fails(4, "Connection refused");
        run("pub", "a", "--user", "d1", "--password-file", password).fails(5, "may not publish");
        feed("x\n".repeat(100_000), "pub", "a", "--lines", "--user", "d1", "--password-file", password)
                .fails(5, "may not publish");
        run("pub", "a", "--user", "admin", "--password-file", password).fails(5, "user or password is wrong");
        run("sub", "a", "--count", "1", "--timeout", "0.1").fails(6, "0 of 1");
        assertThat(run("sub", "a", "--timeout", "0.1").succeeds()).isEmpty();
    }

    @Test
    void statusWaitsForEveryPart() {
        hub.stopBroker();
        run("status").fails(4, "waiting for: broker");
        run("status", "--wait", "--timeout", "0.3").fails(6, "waiting for: broker");
        hub.stop();
        Run waiting = run("status", "--wait");

        hub.start();

        assertThat(waiting.succeeds()).containsPattern("State +ready").contains(hub.address());
    }

    @Test
    void listsShowClientsTextAsText() throws IOException {
        Recorder.on(hub.connect("evil\n\u001b[2J"), "a/+", "b");

        assertThat(run("client-list").succeeds())
                .contains("evil\\u000a\\u001b[2J")
                .hasLineCount(3);
        JsonNode rows = new ObjectMapper()
                .readTree(run("subscription-list", "--topic", "a/x", "--json").succeeds());
        assertThat(rows.findValuesAsText("pattern")).containsExactly("a/+");
    }

    @Test
    void benchReportsWhatItMeasured() throws IOException {
        JsonNode row = new ObjectMapper()
                .readTree(run("bench", "--seconds", "0.1", "--subscribers", "2", "--topics", "3", "--json")
                        .succeeds())
                .get(0);

        assertThat(row.get("subscribers").asInt()).isEqualTo(2);
        assertThat(row.get("deliveriesPerSecond").asLong()).isPositive();
    }
}
