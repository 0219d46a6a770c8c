package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.message.Message;
import io.waypost.queued.QueueSettings;
import org.junit.jupiter.api.Test;

class MemoryQueueTest extends EmbeddedQueueContract {

    @Override
    QueueSettings kind() {
        return QueueSettings.DEFAULTS.inMemory();
    }

    @Test
    void itsMessagesGoWithTheHubAndItsSettingsAndGroupsStay() {
        jobs.create(kind().description("Scratch"), "audit");
        Jobs.put(jobs, "a");

        hub.restart();

        Message described = Jobs.describe(hub.connect("later"), "jobs");
        assertThat(described.integer("depth")).isZero();
        assertThat(QueueSettings.of(described.group("settings")).description()).isEqualTo("Scratch");
        assertThat(described.groups("groups"))
                .extracting(group -> group.string("name"))
                .containsExactly("audit");
    }

    @Test
    void allSuchQueuesShareABudget() {
        hub.setForQueues("inMemoryBudgetBytes", 100_000);
        jobs.put(Message.ofBody(new byte[60_000])).join();

        assertThat(failureOf(jobs.put(Message.ofBody(new byte[60_000]))::join))
                .hasMessageContaining("inMemoryBudgetBytes");

        Jobs.take(jobs).ack();
        producer.flush();
        assertThat(jobs.put(Message.ofBody(new byte[60_000])).join()).isTrue();
    }

    @Test
    void aQueueOnDiskCannotBecomeOne() {
        Jobs.put(producer.queue("lasting"), "a");

        assertThat(failureOf(() -> producer.queue("lasting").create(kind())))
                .hasMessageContaining("is on disk, and that cannot change");
    }

    @Test
    void itsDeadLettersCannotServeAQueueOnDisk() {
        producer.queue("other/dead").create(kind());
        Jobs.put(producer.queue("lasting"), "a");

        assertThat(failureOf(() -> Jobs.put(producer.queue("other"), "a")))
                .hasMessageContaining("dead letters in memory");
        assertThat(failureOf(() -> producer.queue("lasting/dead").create(kind())))
                .hasMessageContaining("dead letters in memory");
    }
}
