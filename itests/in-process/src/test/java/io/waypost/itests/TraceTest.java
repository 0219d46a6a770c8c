package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static io.waypost.itests.Sites.awaitWants;
import static io.waypost.itests.Sites.link;
import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.ErrorCode;
import io.waypost.client.Hub;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.queued.QueueSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TraceTest {
    @RegisterExtension
    final Sites sites = new Sites();

    private TestHub hub;

    @BeforeEach
    void start() throws IOException {
        hub = sites.startWithQueues("north");
        hub.addUser("sensor", "application");
    }

    private Message trace(String topic, Map<String, Object> attributes) {
        return Sites.ask(hub, "trace", Map.of("user", "sensor", "topic", topic, "attributes", attributes));
    }

    private static Message on(Message trace, String name) {
        return trace.groups("hubs").stream()
                .filter(each -> each.string("hub").equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> findings(Message trace, String hub) {
        return on(trace, hub).groups("findings").stream()
                .map(each -> "%s %s %s"
                        .formatted(each.string("gets"), each.string("name"), each.string("reason"))
                        .strip())
                .toList();
    }

    @Test
    void namesTheRuleAndEachNearMissAndDeliversNothing() {
        Recorder all = Recorder.on(hub.connect("all"), "plant/#");
        hub.connect("hot").subscribe("plant/+", Filter.parse("celsius > 30 and floor = 2"), delivery -> {});
        Recorder.on(hub.connect("shouting"), "PLANT/boiler/");
        Recorder.on(hub.connect("deeper"), "plant/boiler/+");
        Recorder.on(hub.connect("neighbour"), "plant/pump");
        Recorder.on(hub.connect("stranger"), "office/printer");
        hub.connect("asleep").subscribe("plant/boiler", delivery -> {}).suspend();
        Recorder.on(hub.connectAs("guest", "guest", "monitor"), "#");
        hub.addRule("deny monitor subscribe plant/boiler");
        Hub operator = hub.connect("operator");
        operator.queue("history").bind("plant/#");

        Message trace = trace("plant/boiler", Map.of("celsius", 29.5, "floor", 2));

        assertThat(trace.string("rule")).isEqualTo("allow application publish #");
        assertThat(trace.string("summary")).isEqualTo("2 receivers would get it.");
        assertThat(findings(trace, "north"))
                .containsExactly(
                        "yes all",
                        "yes history The queue has no consumer just now.",
                        "no asleep The subscription is suspended.",
                        "no guest Its user may not subscribe to the topic: deny monitor subscribe plant/boiler",
                        "no shouting The topic differs from the pattern only in letter case, spaces or slashes.",
                        "no hot It fails celsius > 30: celsius is 29.5.",
                        "no deeper The topic has one level fewer than the pattern.",
                        "no neighbour Level 2 of the topic is \"boiler\", and the pattern has \"pump\".");
        operator.publishConfirmed("plant/other", Message.ofText("first")).join();
        assertThat(all.nextText()).isEqualTo("first");
        assertThat(Jobs.bodiesIn(operator.queue("history"))).containsExactly("first");
    }

    @Test
    void oneFullQueueKeepsTheMessageFromAll() {
        Hub operator = hub.connect("operator");
        operator.queue("small").create(QueueSettings.DEFAULTS.maxMessages(1));
        Jobs.put(operator.queue("small"), "only");
        operator.queue("small").bind("a");
        operator.queue("large").bind("a");

        assertThat(findings(trace("a", Map.of()), "north"))
                .hasSize(2)
                .allMatch(line -> line.startsWith("no ") && line.contains("(maxMessages)"));

        hub.stopQueues();
        assertThat(on(trace("a", Map.of()), "north").string("obstacle")).contains("queues are not running");
        hub.startQueues();
    }

    @Test
    void aLongAnswerIsCutAndASearchFindsTheRest() {
        Hub many = hub.connect("many");
        many.subscribe(
                "a",
                IntStream.range(0, 500).mapToObj(n -> Filter.parse("n < " + n)).toList(),
                delivery -> {});
        Recorder.on(hub.connect("last"), "a");

        Message whole = trace("a", Map.of("n", 249));
        Message searched = Sites.ask(hub, "trace", Map.of("user", "sensor", "topic", "a", "search", "LAST"));

        assertThat(whole.integer("receivers")).isEqualTo(2);
        assertThat(findings(whole, "north")).hasSize(120);
        assertThat(on(whole, "north").list("notes", String.class))
                .singleElement()
                .asString()
                .startsWith("381 more");
        assertThat(findings(searched, "north")).containsExactly("yes last");
    }

    @Test
    void followsTheCheapestWayAndShowsWhyAHubIsNotReached() throws IOException {
        TestHub hq = sites.start("hq");
        TestHub south = sites.start("south");
        link(hub, hq);
        link(hq, south);
        link(hub, south, "cost", 10);
        south.connect("siren").subscribe("alarms/#", Filter.parse("level >= 3"), delivery -> {});
        awaitWants(hub, south, 1);

        Message loud = trace("alarms/fire", Map.of("level", 3));
        Message quiet = trace("alarms/fire", Map.of("level", "3"));
        hq.addRule("deny hub publish alarms/#");
        Message barred = trace("alarms/fire", Map.of("level", 3));

        assertThat(on(loud, "south").list("way", String.class)).containsExactly("north", "hq", "south");
        assertThat(findings(loud, "south")).containsExactly("yes siren");
        assertThat(on(quiet, "south").string("obstacle")).isEqualTo("Nothing there wants it.");
        assertThat(findings(quiet, "south")).singleElement().asString().contains("level >= 3", "which is text");
        assertThat(on(barred, "south").string("obstacle"))
                .startsWith("The link from \"north\" to \"hq\" does not pass it.");
        assertThat(barred.string("summary")).isEqualTo("Nobody would get it.");
        assertThat(hq.status().group("losses").group("dropped").integer("stopped_at_link"))
                .isZero();
    }

    @Test
    void aHubShowsItsSubscribersOnlyToLinksThatMayTrace() throws IOException {
        TestHub hq = sites.start("hq");
        hq.addUser("north", "branch");
        hq.addRule("allow branch relay ${user}");
        hq.addRule("allow branch publish alarms/#");
        link(hub, hq, "user", "north");
        Recorder.on(hq.connect("secret"), "alarms/#");
        awaitWants(hub, hq, 1);

        Message hidden = trace("alarms/fire", Map.of());
        hq.addRule("allow branch call trace");

        assertThat(on(hidden, "hq").string("reached")).isEqualTo("maybe");
        assertThat(hidden.toString()).doesNotContain("secret").contains("may not call \\\"trace\\\"");
        assertThat(hidden.string("summary")).isEqualTo("Nobody would get it for certain.");
        assertThat(findings(trace("alarms/fire", Map.of()), "hq")).containsExactly("yes secret");

        hq.stopOverlay();
        Sites.awaitState(hub, hq, "unreachable");
        assertThat(on(trace("alarms/fire", Map.of()), "hq").string("obstacle")).contains("unreachable");
        hq.startOverlay();
    }

    @Test
    void theCommandLineExplainsAndOnlyAdministratorsMayAsk() {
        hub.addUser("lamp", "device");
        hub.connect("hot").subscribe("a", Filter.parse("body.celsius > 30"), delivery -> {});

        assertThat(Run.of(hub, "trace", "a", "{\"celsius\": 31}", "--as", "sensor")
                        .succeeds())
                .contains(
                        "User \"sensor\" may publish to \"a\": allow application publish #", "1 receiver would get it.")
                .containsPattern("yes +subscription +hot +admin +a +body.celsius > 30");
        assertThat(Run.of(hub, "trace", "a", "--as", "lamp").succeeds())
                .contains("may not publish to \"a\": no rule allows it.", "Nobody would get it.");
        Run.of(hub, "trace", "a", "--as", "nobody").fails(7, "no user \"nobody\"");
        Run.of(hub, "trace", "a/#", "--as", "sensor").fails(2, "a/#");
        Run.of(hub, "trace", "$SYS/a", "--as", "sensor").fails(2, "reserved");
        Hub monitor = hub.connectAs("watcher", "watcher", "monitor", "application");
        assertThat(failureOf(() -> monitor.action("trace")
                                .request(Message.of("user", "sensor", "topic", "a"))
                                .join())
                        .code())
                .isEqualTo(ErrorCode.DENIED);
    }
}
