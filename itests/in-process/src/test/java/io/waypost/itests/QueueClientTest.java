package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Hub;
import io.waypost.client.Job;
import io.waypost.client.MessageQueue;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the client does around its consumers, whatever the queue. */
class QueueClientTest {

    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    @Test
    void listenersThatPutAndWaitGoOnHoweverMuchIsBuffered() {
        Hub client = hub.connect(hub.administrator("client").listenerBuffer(10_000));
        MessageQueue results = client.queue("results");
        client.queue("jobs").put(Message.ofBody(new byte[100_000])).join();

        client.queue("jobs").consume(job -> {
            results.put(Message.EMPTY).join();
            results.put(Message.EMPTY).join();
        });

        MessageQueue watched = hub.connect("watcher").queue("jobs");
        await().until(() -> watched.size() == 0);
    }

    @Test
    void aFlushFailsIfAnAcknowledgementMayHaveBeenLost() throws IOException {
        Relay relay = hub.own(new Relay(hub.address()));
        Hub far = hub.own(hub.administrator("far").connect(relay.address()));
        Jobs.put(far.queue("jobs"), "safe", "lost");
        Jobs worker = Jobs.of(far.queue("jobs"), 1);
        worker.next("safe", 1).ack();
        far.flush();
        Job job = worker.next("lost", 1);
        relay.freezeTowardsHub();
        job.ack();

        relay.cut();

        await().until(() -> !job.isLeased() && !far.isConnected());
        relay.thaw();
        assertThat(failureOf(far::flush)).hasMessageContaining("may come again");
        far.flush();
    }

    @Test
    void closingTheClientOrDeletingTheQueueEndsATakeThatWaits() {
        Hub administrator = hub.connect("administrator");
        Hub leaving = hub.connect("leaving");
        administrator.queue("jobs").create(QueueSettings.DEFAULTS);
        List<CompletableFuture<?>> takes = Stream.of(leaving, administrator)
                .<CompletableFuture<?>>map(client -> CompletableFuture.supplyAsync(
                        () -> client.queue("jobs").take(Duration.ofHours(1)), task -> new Thread(task).start()))
                .toList();
        await().until(() -> Jobs.describe(administrator, "jobs").integer("consumers") == 2);

        leaving.close();
        administrator
                .action(QueueNames.DELETE)
                .request(Message.of("queue", "jobs"))
                .join();

        assertThat(failureOf(takes.get(0)::join).code()).isEqualTo(ErrorCode.CLOSED);
        assertThat(failureOf(takes.get(1)::join).code()).isEqualTo(ErrorCode.NOT_FOUND);
    }

    @Test
    void filtersAddUp() {
        MessageQueue jobs = hub.connect("client").queue("jobs");
        jobs.putAll(IntStream.range(0, 5)
                        .mapToObj(n ->
                                Message.builder().attribute("n", n).text("" + n).build())
                        .toList())
                .join();

        assertThat(Jobs.bodiesIn(jobs.where(Filter.parse("n > 1")).where(Filter.parse("n < 3"))))
                .containsExactly("2");
    }
}
