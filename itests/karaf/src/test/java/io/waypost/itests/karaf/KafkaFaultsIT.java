package io.waypost.itests.karaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Hub;
import io.waypost.client.Job;
import io.waypost.client.JobListener;
import io.waypost.client.Waypost;
import io.waypost.harness.Distribution;
import io.waypost.harness.KafkaCluster;
import io.waypost.queued.QueueSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two hubs on three brokers, under load. It is slow, so only {@code -Pfaults} runs it. */
class KafkaFaultsIT {

    private static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final int IN_FLIGHT = 200;
    private static final int BETWEEN_FAULTS = 20_000;

    /** What one group has consumed. */
    private static final class Tally implements JobListener {

        final BitSet seen = new BitSet();
        int repeats;
        int overtakings;

        @Override
        public synchronized void onJob(Job job) {
            int number = (int) job.message().integer("n");
            repeats += seen.get(number) ? 1 : 0;
            overtakings += !seen.get(number) && number < seen.length() ? 1 : 0;
            seen.set(number);
        }

        synchronized boolean hasAll(BitSet confirmed) {
            return confirmed.stream().allMatch(seen::get);
        }
    }

    private static Hub connect(String name, Distribution first, Distribution second) {
        return Waypost.client(name).login("ann", "secret").timeout(PATIENCE).connect(first.address(), second.address());
    }

    private static void start(Distribution hub, KafkaCluster kafka) throws IOException {
        hub.startOnKafka(kafka.servers(), "jobs");
        Path password = Files.writeString(hub.etc().resolve("ann.password"), "secret");
        hub.shell("waypost:user-add ann --role admin --password-file '%s'".formatted(password))
                .output();
    }

    /** The first broker is also the one controller, so it must lead nothing that the test needs to move. */
    private static int makeAnotherBrokerLead(KafkaCluster kafka) throws Exception {
        TopicPartition partition = new TopicPartition("waypost.jobs", 0);
        try (Admin admin = kafka.admin()) {
            admin.alterPartitionReassignments(
                            Map.of(partition, Optional.of(new NewPartitionReassignment(List.of(1, 2, 0)))))
                    .all()
                    .get();
            await().atMost(PATIENCE).ignoreExceptions().until(() -> {
                admin.electLeaders(ElectionType.PREFERRED, Set.of(partition))
                        .partitions()
                        .get();
                return admin.describeTopics(List.of(partition.topic()))
                                .allTopicNames()
                                .get()
                                .get(partition.topic())
                                .partitions()
                                .getFirst()
                                .leader()
                                .id()
                        == 1;
            });
        }
        return 1;
    }

    @Test
    void everyConfirmedMessageIsConsumedThroughTheLossOfAHubAndThenOfTheLeadingBroker(@TempDir Path folder)
            throws Exception {
        try (KafkaCluster kafka = new KafkaCluster(folder.resolve("kafka"), 3, "-XX:TieredStopAtLevel=1");
                Distribution east = new Distribution(Distribution.archive(), folder.resolve("east"));
                Distribution west = new Distribution(Distribution.archive(), folder.resolve("west"))) {
            start(east, kafka);
            start(west, kafka);
            try (Hub producer = connect("producer", east, west);
                    Hub near = connect("near", east, west);
                    Hub far = connect("far", west, east)) {
                producer.queue("jobs").create(QueueSettings.DEFAULTS, "default", "audit");
                int leader = makeAnotherBrokerLead(kafka);
                Tally shared = new Tally();
                Tally ordered = new Tally();
                near.queue("jobs").group("audit").ordered().consume(ordered);
                List.of(near, far).forEach(worker -> worker.queue("jobs").consume(shared));
                NumberSender sender = new NumberSender(IN_FLIGHT, producer.queue("jobs")::put);

                for (Runnable fault : List.<Runnable>of(east::kill, () -> kafka.kill(leader), sender::finish)) {
                    int mark = sender.answered.get() + BETWEEN_FAULTS;
                    await().atMost(PATIENCE).until(() -> sender.answered.get() > mark);
                    fault.run();
                }

                await().atMost(PATIENCE)
                        .until(() -> shared.hasAll(sender.confirmed) && ordered.hasAll(sender.confirmed));
                System.out.printf(
                        "%d of %d puts were confirmed, and consumed. Repeats: %d shared, %d ordered.%n",
                        sender.confirmed.cardinality(), sender.answered.get(), shared.repeats, ordered.repeats);
                assertThat(sender.confirmed.length())
                        .as("puts after both faults")
                        .isEqualTo(sender.answered.get());
                assertThat(ordered.overtakings).isZero();
            }
        }
    }
}
