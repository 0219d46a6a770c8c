package io.waypost.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PeerCommandLineTest {

    private static final ObjectMapper JSON = new ObjectMapper();

    @RegisterExtension
    final TestHub hub = new TestHub();

    private Run run(String... arguments) {
        return Run.of(hub, arguments);
    }

    @Test
    void listenPrintsWhatIsSentAndEchoesRequests() throws IOException {
        Run listen = run("listen", "boiler", "--count", "4", "--echo", "-a", "floor=2")
                .says("listening as boiler at @");

        assertThat(run("who").succeeds()).containsPattern("@\\S+ +boiler +admin +@\\S+, \\S+, @\\S+ +\\{\"floor\":2}");
        String address = JSON.readTree(run("who", "boiler", "--json").succeeds())
                .at("/0/address")
                .asText();
        run("send", address, "héllo").succeeds();
        new Run(hub, Map.of(), "a\r\nb".getBytes(UTF_8), null, "send", "boiler", "--lines").succeeds();

        assertThat(run("request", "boiler", "status").succeeds()).isEqualTo("status\n");
        assertThat(listen.succeeds()).isEqualTo("héllo\na\nb\nstatus\n");
    }

    @Test
    void jsonShowsTheRouteOutAndBack() throws IOException {
        Run listen = run("listen", "boiler", "-n", "1", "--echo", "--json").says("listening");

        JsonNode reply =
                JSON.readTree(run("request", "boiler", "-a", "n=7", "--json").succeeds());

        JsonNode request = JSON.readTree(listen.succeeds());
        assertThat(request.get("request").asBoolean()).isTrue();
        assertThat(reply.at("/attributes/n").asInt()).isEqualTo(7);
        assertThat(request.at("/route/0"))
                .isEqualTo(request.at("/sender/address"))
                .isEqualTo(reply.at("/route/2"));
        assertThat(request.at("/route/2"))
                .isEqualTo(reply.at("/sender/address"))
                .isEqualTo(reply.at("/route/0"));
    }

    @Test
    void eachKindOfFailureHasItsExitCode() {
        hub.addUser("eve", "application");
        Events.listening(hub.connect("silent"));
        Hub twin = hub.connect("twin");
        Events.listening(twin);
        Events.listening(hub.connect("twin"));
        Map<String, String> eve =
                Map.of("WAYPOST_USER", "eve", "WAYPOST_PASSWORD", TestHub.PASSWORD, "WAYPOST_HUB", hub.address());

        run("send", "nobody", "hi").fails(7, "No client is called \"nobody\".");
        run("request", "twin", "hi").fails(7, Events.addressOf(twin));
        run("request", "silent", "hi", "--timeout", "0.1").fails(6, "did not answer within 100 ms");
        run("action", "dance").fails(1, "Nothing on this hub provides the action \"dance\".");
        run("listen", "@x").fails(2, "only addresses start with @");
        run("listen").fails(2, "Give the NAME");
        run("who", "--count", "1").fails(2, "--watch");
        new Run(hub, eve, new byte[0], null, "listen", "silent").fails(5, "\"eve\" may not use the name \"silent\"");
    }

    @Test
    void whoWatchesAndAnOperatorDisconnects() {
        Hub boiler = hub.connect("boiler\u001b");
        Events letters = Events.listening(boiler);
        String address = Events.addressOf(boiler);
        Run who = run("who", "boiler\u001b", "--watch", "--count", "4").says("watching");

        run("client-disconnect", address, "--reconnect").succeeds();
        assertThat(letters.next(Gap.class).last()).isFalse();
        assertThat(run("client-disconnect", "boiler\u001b", "Too noisy.").succeeds())
                .startsWith("Disconnected \"boiler\\u001b\"");

        assertThat(letters.next(Gap.class).last()).isTrue();
        assertThat(who.succeeds())
                .startsWith("present \"boiler\\u001b\" (user \"admin\", %s)\nleft    ".formatted(address))
                .contains("\njoined  ")
                .endsWith("User \"admin\" disconnected this client: \"Too noisy.\"\n");
    }

    @Test
    void actionPrintsTheAnswer() throws IOException {
        Recorder.on(hub.connect("a"), "plant/#", "other");

        JsonNode answer = JSON.readTree(
                run("action", "subscription-list", "-a", "topic=plant/valve").succeeds());

        assertThat(answer.findValuesAsText("pattern")).containsExactly("plant/#");
    }
}
