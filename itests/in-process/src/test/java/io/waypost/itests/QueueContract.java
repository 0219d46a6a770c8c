package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Hub;
import io.waypost.client.Job;
import io.waypost.client.JobListener;
import io.waypost.client.MessageQueue;
import io.waypost.client.QueueConsumer;
import io.waypost.message.Message;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.QueueSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What every kind of queue promises, through the client. */
abstract class QueueContract {

    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    Hub producer;
    MessageQueue jobs;

    /** What makes a queue of the kind under test. */
    abstract QueueSettings kind();

    void prepareHub() {}

    /** Checks that those are all that is not settled. */
    void assertLeft(String... bodies) {
        assertThat(Jobs.bodiesIn(jobs)).containsExactly(bodies);
    }

    /** For a message that no listener has been given, although it was sent to a consumer that has since left. */
    void assertUntried(Job job, String body) {
        assertThat(job.message().text() + " #" + job.attempt()).isEqualTo(body + " #1");
    }

    @BeforeEach
    void makeQueue() {
        prepareHub();
        producer = hub.connect("producer");
        jobs = producer.queue("jobs");
        jobs.create(kind().backOff(Duration.ofMillis(50)).maxAttempts(3));
    }

    MessageQueue worker() {
        return hub.connect("worker").queue("jobs");
    }

    void awaitEmpty() {
        await().until(() -> jobs.size() == 0);
    }

    @Test
    void aMessageWaitsForAConsumerAndComesWholeWithItsSender() {
        Message sent = Message.builder()
                .attribute("file", "a.png")
                .correlation("7")
                .body(new byte[] {0, -1})
                .build();
        assertThat(jobs.put(sent).join()).isTrue();

        Job job = Jobs.take(worker());

        assertThat(job.message()).isEqualTo(sent);
        assertThat(job.attempt()).isOne();
        assertThat(job.sender().user() + " " + job.sender().name()).isEqualTo("admin producer");
        assertThat(job.time()).isBetween(Instant.now().minusSeconds(60), Instant.now());
        job.ack();
        awaitEmpty();
        assertThat(jobs.take(Duration.ZERO)).isEmpty();
    }

    @Test
    void firstDeliveriesAreInOrder() {
        List<String> heard = Collections.synchronizedList(new ArrayList<>());
        List<String> sent = Jobs.numbers(20_000);
        Jobs.put(jobs, sent.subList(0, 10_000).toArray(String[]::new));

        worker().consume(job -> heard.add(job.message().text()));
        Jobs.put(jobs, sent.subList(10_000, 20_000).toArray(String[]::new));

        awaitEmpty();
        assertThat(heard).isEqualTo(sent);
    }

    @Test
    void everyGroupGetsEveryMessageAndItsConsumersShareThem() {
        Jobs first = Jobs.of(worker(), 5);
        Jobs second = Jobs.of(worker(), 5);
        Jobs audit = Jobs.of(worker().group("audit"), 10);

        Jobs.put(jobs, Jobs.numbers(10).toArray(String[]::new));

        List<Job> shared = Stream.of(first, second)
                .flatMap(each -> Stream.generate(each::next).limit(5))
                .toList();
        assertThat(shared)
                .extracting(job -> job.message().text())
                .containsExactlyInAnyOrderElementsOf(Jobs.numbers(10));
        assertThat(audit.finish(10)).isEqualTo(Jobs.numbers(10));
    }

    @Test
    void deletingAGroupFreesWhatOnlyItOwedButTheLastLeavesItsMessages() {
        Jobs one = Jobs.of(jobs.group("one"), 1);
        jobs.create(kind(), "other");
        Jobs.put(jobs, "a", "b");
        Jobs.take(jobs.group("other")).ack();

        jobs.deleteGroup("one");
        assertThat(Jobs.bodiesIn(jobs)).containsExactly("b");
        assertThat(one.nextGap()).matches(gap -> gap.last() && gap.code() == ErrorCode.NOT_FOUND);

        jobs.deleteGroup("other");
        assertThat(Jobs.bodiesIn(jobs)).containsExactly("b");
    }

    @Test
    void aConsumerHasNoMoreInFlightThanItsCredit() {
        Jobs.put(jobs, "a", "b", "c");
        Jobs worker = Jobs.of(jobs, 2);
        Job first = worker.next("a", 1);
        worker.next("b", 1);
        assertThat(Jobs.describe(producer, "jobs").integer("inFlight")).isEqualTo(2);

        first.ack();

        worker.next("c", 1);
    }

    @Test
    void aSlowListenerKeepsNothingFromTheOthers() throws InterruptedException {
        Jobs.put(jobs, Jobs.numbers(50).toArray(String[]::new));
        CountDownLatch begun = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(1);
        worker().consume(job -> {
            begun.countDown();
            done.await();
        });
        begun.await();

        assertThat(Jobs.of(worker(), 10).finish(49)).isEqualTo(Jobs.numbers(50).subList(1, 50));
        done.countDown();
        awaitEmpty();
    }

    @Test
    void aMessageWhoseWorkerLeavesComesAgain() {
        Jobs.put(jobs, "a");
        Hub first = hub.connect("first");
        Jobs.take(first.queue("jobs"));

        first.close();

        Jobs.of(worker(), 1).next("a", 2);
    }

    @Test
    void aFailingMessageComesAgainAndEndsAsADeadLetterWithTheReason() {
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        Jobs.put(jobs, "poison", "fine");

        worker().consume(job -> {
            if (job.message().text().equals("poison")) {
                attempts.add(job.attempt());
                throw new IOException("no such file");
            }
        });

        Job dead = Jobs.take(jobs.deadLetters());
        assertThat(dead.message().text()).isEqualTo("poison");
        assertThat(dead.sender().name()).isEqualTo("producer");
        assertThat(dead.deadLetter()).contains(new DeadLetter("default", "java.io.IOException: no such file", 3));
        assertThat(attempts).containsExactly(1, 2, 3);
        awaitEmpty();
    }

    @Test
    void aReleasedMessageWaitsOutItsPauseAndARejectedOneIsDeadAtOnce() {
        Jobs.put(jobs, "later", "never", "untried");
        Jobs worker = Jobs.of(jobs, 1);

        worker.next("later", 1).release("busy", Duration.ofHours(1));
        worker.next("never", 1).reject("not an image");
        worker.next("untried", 1).putBack();
        worker.next("untried", 1).ack();

        assertThat(Jobs.take(jobs.deadLetters()).deadLetter()).contains(new DeadLetter("default", "not an image", 1));
        assertThat(jobs.take(Duration.ZERO)).isEmpty();
        assertLeft("later");
    }

    @Test
    void aLeaseEndsUnlessItIsExtendedAndALateAcknowledgementStillCounts() {
        Jobs.put(jobs, "extended", "forgotten");
        jobs.create(kind().maxAttempts(0));
        Jobs worker = Jobs.of(jobs.lease(Duration.ofSeconds(1)), 2);
        Job extended = worker.next("extended", 1);
        extended.extend(Duration.ofHours(1));
        Job forgotten = worker.next("forgotten", 1);

        worker.next("forgotten", 2);
        assertThat(List.of(extended.isLeased(), forgotten.isLeased())).containsExactly(true, false);

        forgotten.ack();
        producer.flush();
        assertLeft("extended");
    }

    @Test
    void whatWaitsBehindAStuckListenerGoesToAnotherAsAFirstAttempt() {
        Jobs.put(jobs, "stuck", "b", "c");
        CountDownLatch done = new CountDownLatch(1);
        List<String> handled = new CopyOnWriteArrayList<>();
        worker().lease(Duration.ofMillis(600)).keepAlive().inFlight(3).consume(job -> {
            handled.add(job.message().text());
            done.await();
        });

        Jobs other = Jobs.of(worker(), 3);
        other.next("b", 1).ack();
        other.next("c", 1).ack();
        done.countDown();

        awaitEmpty();
        assertThat(handled).containsExactly("stuck");
    }

    @Test
    void anOrderedGroupRetriesBeforeItGoesOnWhateverItsConsumers() {
        List<String> done = Collections.synchronizedList(new ArrayList<>());
        JobListener listener = job -> {
            if (job.attempt() == 1 && job.message().text().endsWith("77")) {
                job.release("not yet");
            } else {
                done.add(job.message().text());
            }
        };
        worker().ordered().consume(listener);
        worker().ordered().consume(listener);

        Jobs.put(jobs, Jobs.numbers(1000).toArray(String[]::new));

        awaitEmpty();
        assertThat(done).isEqualTo(Jobs.numbers(1000));
        assertThat(failureOf(() -> jobs.consume(listener))).hasMessageContaining("are ordered, and this one is not");
    }

    @Test
    void theLargestMessagesPass() {
        byte[] body = new byte[producer.limits().bytes()];
        new Random(1).nextBytes(body);
        Stream.generate(() -> jobs.put(Message.ofBody(body))).limit(3).toList().forEach(CompletableFuture::join);
        Jobs worker = Jobs.of(worker(), 3);

        for (int i = 0; i < 3; i++) {
            assertThat(worker.next().message().bodyBuffer()).isEqualTo(ByteBuffer.wrap(body));
        }
        assertThat(failureOf(() -> jobs.putAll(List.of(Message.ofBody(body), Message.ofText("x"))))
                        .code())
                .isEqualTo(ErrorCode.LIMIT);
    }

    @Test
    void aListenerMayCloseItsOwnConsumerAndItsMessageIsStillAcknowledged() {
        CompletableFuture<QueueConsumer> own = new CompletableFuture<>();
        own.complete(worker().inFlight(3).consume(job -> own.join().close()));

        Jobs.put(jobs, "a", "b", "c");

        await().until(() -> Jobs.describe(producer, "jobs").integer("consumers") == 0);
        assertUntried(Jobs.of(jobs, 1).next(), "b");
    }
}
