package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static io.waypost.itests.Sites.awaitState;
import static io.waypost.itests.Sites.awaitUp;
import static io.waypost.itests.Sites.awaitWants;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Hub;
import io.waypost.client.PutOption;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OverlayQueuesTest {

    public interface Printer {
        void print(String file, Done done);
    }

    public interface Done {
        void printed(String file);
    }

    @RegisterExtension
    final Sites sites = new Sites();

    private TestHub north;
    private TestHub hq;
    private Relay relay;

    @BeforeEach
    void linkTwo() throws IOException {
        north = sites.startWithQueues("north");
        hq = sites.startWithQueues("hq");
        relay = sites.linkByRelay(north, hq);
    }

    private static long depth(TestHub hub, String queue) {
        return Sites.ask(hub, QueueNames.DESCRIBE, Map.of("queue", queue)).integer("depth");
    }

    private void forward() {
        assertThat(Run.of(north, "queue-forward", "out", "@hq/in").succeeds()).contains("forwards to \"@hq/in\"");
    }

    private void put(int from, int to) {
        try (Hub hub = north.connect("producer")) {
            IntStream.range(from, to)
                    .mapToObj(n -> hub.queue("out").put(Message.of("n", n)))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    private void assertForwarded(int count) {
        await().untilAsserted(() -> assertThat(depth(north, "out")).isZero());
        try (Hub hub = hq.connect("reader")) {
            assertThat(hub.queue("in").browse().map(entry -> entry.message().integer("n")))
                    .containsExactlyElementsOf(
                            LongStream.range(0, count).boxed().toList());
        }
    }

    @Test
    void aPutAndATellCrossWithTheirSender() {
        hq.addUser("bob");
        Hub ann = north.connectAs("ann", "ann", "application");

        assertThat(ann.queue("@hq/jobs")
                        .put(Message.ofText("one"), PutOption.key("k"))
                        .join())
                .isTrue();
        assertThat(ann.queue("@hq/jobs")
                        .put(Message.ofText("again"), PutOption.key("k"))
                        .join())
                .isFalse();
        ann.mailbox("@hq/bob").tell(Message.ofText("hello"));
        ann.flush();

        assertThat(hq.connect("reader").queue("jobs").browse()).singleElement().satisfies(entry -> {
            assertThat(entry.message().text()).isEqualTo("one");
            assertThat(entry.stamp().sender().user()).isEqualTo("ann@north");
        });
        assertThat(hq.connectAs("bob")
                        .mailbox("bob")
                        .peek()
                        .orElseThrow()
                        .sender()
                        .user())
                .isEqualTo("ann@north");
        assertThat(failureOf(() -> ann.mailbox("@hq/nobody").tell(Message.EMPTY).join()))
                .hasMessageContaining("At the hub \"hq\"", "no owner");
        Run.of(north, "take", "@hq/jobs").fails(2, "only a put or a tell");
    }

    @Test
    void theSendersRulesAndTheLinksBothApply() {
        north.addRule("allow staff put @hq/jobs/#");
        hq.addRule("deny hub put jobs/secret");
        hq.addRule("deny hub create jobs/rare");
        Hub ann = north.connectAs("ann", "ann", "staff");
        Hub administrator = north.connect("boss");

        assertThat(failureOf(() -> ann.queue("@hq/other").put(Message.EMPTY).join()))
                .hasMessageContaining("User \"ann\" may not put to the queue \"@hq/other\"");
        assertThat(failureOf(() -> ann.queue("@hq/jobs/new").put(Message.EMPTY).join()))
                .hasMessageContaining("may not create it");
        assertThat(failureOf(() ->
                        administrator.queue("@hq/jobs/rare").put(Message.EMPTY).join()))
                .hasMessageContaining("may not create it");
        assertThat(failureOf(() -> administrator
                        .queue("@hq/jobs/secret")
                        .put(Message.EMPTY)
                        .join()))
                .hasMessageContaining("User \"link\" may not put");
        administrator.queue("@hq/jobs/new").put(Message.EMPTY).join();
        ann.queue("@hq/jobs/new").put(Message.EMPTY).join();

        assertThat(depth(hq, "jobs/new")).isEqualTo(2);
    }

    @Test
    void aPutFailsClearlyWhenItsHubIsCutOff() throws IOException {
        Hub producer = north.connect("producer");
        relay.freezeTowardsHub();
        CompletableFuture<Boolean> stranded = producer.queue("@hq/jobs").put(Message.EMPTY);
        await().until(() -> Sites.route(north, hq).integer("backlogBytes") > 0);

        relay.sever();

        assertThat(failureOf(stranded::join)).hasMessageContaining("may or may not have taken effect");
        assertThat(failureOf(() -> producer.queue("@hq/jobs").put(Message.EMPTY).join()))
                .hasMessage("The hub \"hq\" is unreachable.");
    }

    @Test
    void aBoundQueueGetsWhatOtherHubsPublish() {
        hq.connect("setup").queue("alarms").bind("plant/#", Filter.parse("celsius > 30"));
        awaitWants(north, hq, 1);
        Hub sensor = north.connect("sensor");

        assertThat(sensor.publishConfirmed("plant/boiler", Message.of("celsius", 10))
                        .join())
                .isZero();
        sensor.publish("plant/boiler", Message.of("celsius", 40));

        await().until(() -> depth(hq, "alarms") == 1);
    }

    @Test
    void aQueuedCallCrossesAndItsCallbackComesBack() {
        hq.connect("worker").queue("printing").register("office", Printer.class, (file, done) -> done.printed(file));
        CompletableFuture<String> printed = new CompletableFuture<>();

        north.connectAs("ann", "ann", "application")
                .queue("@hq/printing")
                .proxy(Printer.class)
                .print("a.pdf", printed::complete);

        assertThat(printed).succeedsWithin(Recorder.PATIENCE).isEqualTo("a.pdf");
    }

    @Test
    void aForwardingQueueOutlastsCutsAndRestartsOfBothHubs() throws IOException {
        forward();
        put(0, 1000);
        assertForwarded(1000);

        relay.sever();
        put(1000, 30_000);
        await().until(() ->
                north.problems().stream().anyMatch(problem -> problem.contains("cannot hand its messages on")));
        north.restart();
        hq.restart();
        relay.mend();
        await().until(() -> depth(hq, "in") > 1000);
        relay.cut();
        north.restart();

        assertForwarded(30_000);
        assertThat(hq.connect("reader")
                        .queue("in")
                        .browse()
                        .findFirst()
                        .orElseThrow()
                        .stamp()
                        .sender()
                        .name())
                .isEqualTo("@north/producer");
    }

    @Test
    void aBatchWhoseAnswerIsLostIsNotStoredAgainEvenAfterARestart() throws IOException {
        forward();
        put(0, 1);
        assertForwarded(1);
        relay.freezeTowardsClient();
        put(1, 2);
        await().until(() -> depth(hq, "in") == 2);
        put(2, 10);

        relay.sever();
        north.restart();
        relay.mend();

        assertForwarded(10);
    }

    @Test
    void aQueueThatIsMadeAnewOrInMemoryLosesNothingToTheOldMark() {
        Hub operator = north.connectBundle("operator");
        operator.queue("out").create(QueueSettings.DEFAULTS.inMemory());
        forward();
        put(0, 5);
        assertForwarded(5);
        operator.queue("out").pause();

        north.restart();
        put(5, 20);
        north.connectBundle("again").queue("out").resume();

        assertForwarded(20);
    }

    @Test
    void aQueueMadeAnewLosesNothingWhenTheMessageAtTheOldMarkHasExpired() {
        forward();
        put(0, 3);
        assertForwarded(3);
        Sites.ask(north, QueueNames.DELETE, Map.of("queue", "out"));
        put(3, 5);
        north.connect("hasty")
                .queue("out")
                .put(Message.EMPTY, PutOption.timeToLive(Duration.ofMillis(1)))
                .join();
        await().until(() -> depth(north, "out") == 2);

        forward();

        assertForwarded(5);
    }

    @Test
    void queuesThatForwardInACircleStopAndSaySo() {
        forward();
        Run.of(hq, "queue-forward", "in", "@north/out").succeeds();

        put(0, 1);

        await().until(() -> north.problems().stream().anyMatch(problem -> problem.contains("in a circle")));
        assertThat(depth(north, "out") + depth(hq, "in")).isOne();
    }

    @Test
    void aFullQueueOnTheOtherHubHoldsTheRestBackInOrder() {
        Hub reader = hq.connect("reader");
        reader.queue("in").create(QueueSettings.DEFAULTS.maxMessages(7));
        put(0, 30);
        forward();
        await().until(() -> depth(hq, "in") == 7 && depth(north, "out") == 23);

        reader.queue("in").create(QueueSettings.DEFAULTS.maxMessages(0));

        assertForwarded(30);
    }

    @Test
    void forwardingEndsWithItsGroupWhichNoConsumerCanJoin() throws IOException {
        forward();
        Run.of(north, "take", "out", "--group", "@hq/in").fails(2, "cannot name a group");
        Run.of(north, "queue-forward", "out", "in").fails(2, "Write @HUB/QUEUE");
        relay.sever();
        awaitState(north, hq, "unreachable");
        put(0, 3);

        Run.of(north, "queue-group-delete", "out", "@hq/in", "--yes").succeeds();
        relay.mend();
        awaitUp(north, hq);

        assertThat(depth(north, "out")).isEqualTo(3);
        assertThat(north.problems()).isEmpty();
    }
}
