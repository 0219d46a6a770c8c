package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Job;
import io.waypost.queued.QueueSettings;
import org.junit.jupiter.api.extension.RegisterExtension;

class KafkaQueueTest extends QueueContract {

    @RegisterExtension
    static final KafkaBroker KAFKA = new KafkaBroker();

    @Override
    QueueSettings kind() {
        return QueueSettings.DEFAULTS;
    }

    @Override
    void prepareHub() {
        KAFKA.attach(hub);
    }

    /** Kafka says how many are settled after the first that is not, but not which. */
    @Override
    void assertLeft(String... bodies) {
        await().until(() -> jobs.size() == bodies.length);
        assertThat(Jobs.bodiesIn(jobs)).startsWith(bodies[0]).containsSubsequence(bodies);
    }

    /** If it has gone back to Kafka meanwhile, that counts as an attempt. */
    @Override
    void assertUntried(Job job, String body) {
        assertThat(job.message().text()).isEqualTo(body);
        assertThat(job.attempt()).isBetween(1, 2);
    }
}
