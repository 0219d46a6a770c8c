package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Job;
import io.waypost.client.MessageQueue;
import io.waypost.client.PutOption;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the hub's own queues promise besides. */
abstract class EmbeddedQueueContract extends QueueContract {

    @Test
    void aMessageIsKeptUntilEveryGroupHasSettledItAndANewGroupStartsThere() {
        jobs.create(kind(), "fast", "slow");
        Jobs.put(jobs, "a", "b", "c");
        Jobs.of(jobs.group("fast"), 3).finish(3);
        Jobs slow = Jobs.of(jobs.group("slow"), 3);
        slow.next("a", 1);
        slow.next("b", 1).ack();
        producer.flush();

        assertThat(Jobs.bodiesIn(jobs)).containsExactly("a", "c");
        assertThat(Jobs.of(jobs.group("late"), 3).finish(2)).containsExactly("a", "c");
    }

    @Test
    void messagesThatAFilterLeavesBlockNobody() {
        jobs.putAll(IntStream.range(0, 5000)
                        .mapToObj(n -> Message.builder()
                                .attribute("size", n)
                                .text("" + n)
                                .build())
                        .toList())
                .join();

        assertThat(Jobs.of(worker().where(Filter.parse("size >= 4998")), 5).finish(2))
                .containsExactly("4998", "4999");

        assertThat(Jobs.of(worker(), 500).finish(4998)).isEqualTo(Jobs.numbers(4998));
        awaitEmpty();
    }

    @Test
    void aDelayedMessageJoinsTheTailWhenItIsDue() {
        jobs.put(Message.ofText("tomorrow"), PutOption.delay(Duration.ofDays(1)));
        jobs.put(Message.ofText("soon"), PutOption.delay(Duration.ofMillis(700)));
        Jobs.put(jobs, "now");
        Jobs worker = Jobs.of(jobs, 5);

        worker.next("now", 1).ack();
        Job soon = worker.next("soon", 1);

        assertThat(Instant.now()).isAfterOrEqualTo(soon.time().plusMillis(700));
        soon.ack();
        producer.flush();
        assertThat(Jobs.bodiesIn(jobs)).containsExactly("tomorrow");
    }

    @Test
    void anExpiredMessageIsADeadLetterAndIsCountedThoughNobodyConsumes() {
        jobs.put(Message.ofText("lasting"), PutOption.timeToLive(Duration.ofDays(1)));
        jobs.put(Message.ofText("brief"), PutOption.timeToLive(Duration.ofMillis(50)));
        jobs.create(kind().timeToLive(Duration.ofMillis(300)));
        Jobs.put(jobs, "usual");

        Jobs dead = Jobs.of(jobs.deadLetters(), 2);

        assertThat(dead.next("brief", 1).deadLetter().orElseThrow().reason()).startsWith("It expired at ");
        dead.next("usual", 1);
        assertThat(Jobs.bodiesIn(jobs)).containsExactly("lasting");
        assertThat(Jobs.describe(producer, "jobs").integer("expired")).isEqualTo(2);
    }

    @Test
    void aKeyIsStoredOnceWhoeverSendsItAndEvenAfterItIsConsumed() {
        CompletableFuture<Boolean> first = jobs.put(Message.ofText("a"), PutOption.key("order-1"));
        assertThat(jobs.put(Message.ofText("again"), PutOption.key("order-1")).join())
                .isFalse();
        assertThat(first.join()).isTrue();
        Jobs.take(jobs).ack();

        assertThat(worker().put(Message.ofText("a"), PutOption.key("order-1")).join())
                .isFalse();
        awaitEmpty();
    }

    @Test
    void aFullQueueRefusesAWholeBatchAndDiscardsNothing() {
        jobs.create(kind().maxMessages(3).maxBytes(10));
        Jobs.put(jobs, "a", "b");

        WaypostException refusal = failureOf(jobs.putAll(List.of(Message.ofText("c"), Message.ofText("d")))::join);

        assertThat(refusal.code()).isEqualTo(ErrorCode.FULL);
        assertThat(refusal).hasMessageContaining("may have 3 (maxMessages)");
        assertThat(failureOf(jobs.put(Message.ofText("123456789"))::join))
                .hasMessageContaining("may have 10 (maxBytes)");
        Jobs.take(jobs).ack();
        jobs.putAll(List.of(Message.ofText("c"), Message.ofText("d"))).join();
        assertThat(Jobs.bodiesIn(jobs)).containsExactly("b", "c", "d");
    }

    @Test
    void aPausedQueueAcceptsAndDeliversNothingAndOnlyBundlesMayPauseIt() {
        MessageQueue inside = hub.connectBundle("com.example.operator").queue("jobs");
        assertThat(failureOf(jobs::pause).code()).isEqualTo(ErrorCode.DENIED);
        assertThat(List.of(inside.pause(), inside.pause())).containsExactly(true, false);

        hub.stopQueues();
        hub.startQueues();
        Jobs.put(jobs, "a");
        assertThat(jobs.take(Duration.ZERO)).isEmpty();
        Jobs worker = Jobs.of(jobs, 1);

        assertThat(List.of(inside.resume(), inside.resume())).containsExactly(true, false);
        worker.next("a", 1);
    }
}
