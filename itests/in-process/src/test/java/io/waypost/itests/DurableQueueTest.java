package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Job;
import io.waypost.client.PutOption;
import io.waypost.message.Message;
import io.waypost.queued.QueueSettings;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DurableQueueTest extends EmbeddedQueueContract {

    @Override
    QueueSettings kind() {
        return QueueSettings.DEFAULTS;
    }

    @Test
    void messagesProgressAttemptsAndKeysOutlastTheHub() {
        jobs.put(Message.ofText("done"), PutOption.key("k"));
        jobs.put(Message.ofText("delayed"), PutOption.delay(Duration.ofDays(1)));
        Jobs.put(jobs, "leased", "paused", "waiting");
        Jobs before = Jobs.of(jobs.atMost(3), 3);
        before.next("done", 1).ack();
        before.next("leased", 1);
        before.next("paused", 1).release("later", Duration.ofDays(1));
        producer.flush();

        hub.restart();

        Jobs after = Jobs.of(worker(), 5);
        after.next("leased", 2).ack();
        after.next("waiting", 1).ack();
        assertThat(jobs.put(Message.ofText("done"), PutOption.key("k")).join()).isFalse();
        await().untilAsserted(() -> assertThat(Jobs.bodiesIn(jobs)).containsExactly("paused", "delayed"));
        assertThat(jobs.take(Duration.ZERO)).isEmpty();
    }

    @Test
    void aConsumerGoesOnAfterTheHubOrOnlyItsQueuesRestart() {
        Jobs worker = Jobs.of(worker(), 1);
        Jobs.put(jobs, "a", "b");
        Job stale = worker.next("a", 1);

        hub.restart();
        worker.next("a", 2).ack();
        stale.reject("too late to count");
        worker.next("b", 1);
        hub.stopQueues();
        hub.startQueues();

        worker.next("b", 2).ack();
        awaitEmpty();
        assertThat(jobs.deadLetters().size()).isZero();
    }
}
