package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.client.Job;
import io.waypost.client.MessageQueue;
import io.waypost.client.QueueConsumer;
import io.waypost.kafka.internal.KafkaComponent;
import io.waypost.message.Message;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two hubs on one broker, and that broker's absence. */
class KafkaHubsTest {

    interface Counter {
        void add(int number);
    }

    @RegisterExtension
    static final KafkaBroker KAFKA = new KafkaBroker();

    @RegisterExtension
    final TestHub east = TestHub.withQueues();

    @RegisterExtension
    final TestHub west = TestHub.withQueues();

    private KafkaComponent eastsKafka;
    private Hub inEast;
    private Hub inWest;

    @BeforeEach
    void attach() {
        eastsKafka = KAFKA.attach(east);
        KAFKA.attach(west);
        inEast = east.connect("east");
        inWest = west.connect("west");
    }

    @Test
    void eachHubServesWhatAnyHasTakenUnderSharedSettings() {
        inEast.queue("jobs").create(QueueSettings.DEFAULTS.maxAttempts(1));
        Jobs.put(inEast.queue("jobs"), "slow", "failing", "last");
        Jobs.of(inEast.queue("jobs"), 1).next("slow", 1);

        Jobs other = Jobs.of(inWest.queue("jobs"), 1);
        other.next("failing", 1).release("no such file");
        other.next("last", 1).ack();

        assertThat(Jobs.take(inEast.queue("jobs/dead")).deadLetter())
                .contains(new DeadLetter("default", "no such file", 1));
        await().until(() -> inWest.queue("jobs").size() == 1);
    }

    @Test
    void aMessageWhoseWorkerLeavesGoesToAnotherHubAsASecondAttempt() {
        Jobs.put(inEast.queue("jobs"), "a");
        Jobs.take(inEast.queue("jobs"));
        Jobs other = Jobs.of(inWest.queue("jobs"), 1);

        inEast.close();

        other.next("a", 2);
    }

    @Test
    void aLongJobHoldsUpNoneBehindItAndKeepsItsLock() {
        MessageQueue jobs = inEast.queue("jobs");
        Jobs.put(jobs, Jobs.numbers(50).toArray(String[]::new));
        Jobs worker = Jobs.of(jobs.lease(Duration.ofHours(1)), 5);
        Job first = worker.next("0", 1);

        assertThat(worker.finish(49)).isEqualTo(Jobs.numbers(50).subList(1, 50));
        await().during(Duration.ofSeconds(6)).until(() -> first.isLeased() && worker.isEmpty());

        first.ack();
        await().until(() -> jobs.size() == 0);
        assertThat(east.problems()).isEmpty();
    }

    @Test
    void aMessageThatKafkaWouldDropIsADeadLetterFirst() {
        Jobs.put(inEast.queue("jobs"), "cursed");
        for (int loan = 1; loan <= 7; loan++) {
            assertThat(Jobs.take(inEast.queue("jobs")).attempt()).isEqualTo(loan);
            eastsKafka.configure(KAFKA.settings(Map.of()));
            inEast.close();
            inEast = east.connect("east");
        }

        Jobs last = Jobs.of(inWest.queue("jobs"), 1);

        assertThat(Jobs.take(inWest.queue("jobs/dead"))
                        .deadLetter()
                        .orElseThrow()
                        .reason())
                .contains("7 times");
        assertThat(last.isEmpty()).isTrue();
    }

    @Test
    void aMailboxIsToldThroughOneHubAndReadInOrderThroughEach() {
        List.of("a", "b", "c")
                .forEach(text ->
                        inEast.mailbox("admin").tell(Message.ofText(text)).join());

        assertThat(inEast.mailbox("admin").pop().orElseThrow().message().text()).isEqualTo("a");
        assertThat(inEast.mailbox("admin").dump())
                .map(mail -> mail.message().text())
                .containsExactly("b", "c");
        Jobs.of(inWest.mailbox("admin").reader(), 1).next("b", 1).ack();

        assertThat(inWest.mailbox("admin/other").pop()).isEmpty();
        assertThat(failureOf(inEast.mailbox("nobody").tell(Message.EMPTY)::join).code())
                .isEqualTo(ErrorCode.UNDELIVERABLE);
    }

    @Test
    void queuedCallsStayInOrderWhenTheirConsumerMovesToAnotherHub() {
        List<Integer> heard = new CopyOnWriteArrayList<>();
        Counter counter = inWest.queue("jobs").proxy(Counter.class);
        QueueConsumer first = inEast.queue("jobs").register("counter", Counter.class, heard::add);
        IntStream.range(0, 20).forEach(counter::add);
        await().until(() -> heard.size() == 20);

        first.close();
        inWest.queue("jobs").register("counter", Counter.class, heard::add);
        IntStream.range(20, 40).forEach(counter::add);

        await().until(() -> heard.size() >= 40);
        assertThat(heard).isEqualTo(IntStream.range(0, 40).boxed().toList());
        assertThat(failureOf(() -> Jobs.of(inEast.queue("jobs").group("counter"), 1)))
                .hasMessageContaining("are ordered");
    }

    @Test
    void anOrderedGroupCountsAttemptsAcrossHubsAndLeavesNothingOnTheirHeaps() {
        east.setForQueues("inMemoryBudgetBytes", 100_000);
        inEast.queue("jobs").create(QueueSettings.DEFAULTS.maxAttempts(3).backOff(Duration.ZERO));
        Jobs.put(inEast.queue("jobs"), "poison", "x".repeat(60_000));

        List<TestHub> hubs = List.of(east, west, east);
        for (int attempt = 1; attempt <= hubs.size(); attempt++) {
            try (Hub worker = hubs.get(attempt - 1).connect("worker")) {
                Jobs.of(worker.queue("jobs").ordered(), 1).next("poison", attempt);
            }
        }

        assertThat(Jobs.take(inWest.queue("jobs/dead"))
                        .deadLetter()
                        .orElseThrow()
                        .attempts())
                .isEqualTo(3);
        inEast.queue("scratch").create(QueueSettings.DEFAULTS.inMemory());
        await().ignoreExceptions()
                .until(() -> inEast.queue("scratch")
                        .put(Message.ofBody(new byte[60_000]))
                        .join());
    }

    @Test
    void deletingAQueueEndsItsConsumersOnEveryHub() {
        Jobs.put(inEast.queue("jobs"), "a", "b");
        Jobs worker = Jobs.of(inWest.queue("jobs"), 1);
        worker.next("a", 1);

        assertThat(Sites.ask(east, QueueNames.DELETE, Map.of("queue", "jobs")).integer("count"))
                .isEqualTo(2);

        assertThat(worker.nextGap()).matches(gap -> gap.last() && gap.code() == ErrorCode.NOT_FOUND);
        Jobs.put(inWest.queue("jobs"), "new");
        Jobs.of(inEast.queue("jobs"), 5).next("new", 1);
        assertThat(Sites.ask(east, QueueNames.PURGE, Map.of("queue", "jobs")).integer("count"))
                .isOne();
    }

    @Test
    void whileKafkaIsAwayItsPutsFailTheRestWorksAndItResumesUnaided() {
        eastsKafka.configure(KAFKA.settings(Map.of("timeoutSeconds", 4)));
        MessageQueue jobs = inEast.queue("jobs");
        Jobs.put(jobs, "before");
        Jobs worker = Jobs.of(jobs, 1);
        worker.next("before", 1).ack();
        await().until(() -> jobs.size() == 0);

        KAFKA.cluster.kill(0);
        try {
            WaypostException refusal = failureOf(jobs.put(Message.ofText("lost"))::join);
            assertThat(refusal.code()).isEqualTo(ErrorCode.UNAVAILABLE);
            assertThat(refusal).hasMessageContaining("Kafka does not answer");
            await().untilAsserted(() ->
                    assertThat(east.problems()).anyMatch(problem -> problem.startsWith("Kafka does not answer")));
            assertThat(failureOf(jobs.put(Message.EMPTY)::join)).hasMessageContaining("Nothing has been stored");
            Jobs.put(inEast.queue("local"), "a");
            assertThat(Run.of(east, "queue-list").succeeds())
                    .containsPattern("jobs .*on Kafka")
                    .containsPattern("local +1");
        } finally {
            KAFKA.cluster.restart(0);
        }

        await().ignoreExceptions().until(() -> jobs.put(Message.ofText("after")).join());
        assertThat(worker.next().message().text()).isEqualTo("after");
        await().until(() -> east.problems().isEmpty());
    }
}
