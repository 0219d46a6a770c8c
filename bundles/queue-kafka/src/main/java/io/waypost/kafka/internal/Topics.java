package io.waypost.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Makes, measures and shortens topics. Any thread may call it, and each call blocks. */
final class Topics {

    /** The offsets of a topic's first record, and of the one that comes next. */
    record Extent(long start, long end) {}

    private static final int USUAL_COPIES = 3;
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final Cluster cluster;
    private final Admin admin;

    Topics(Cluster cluster, Admin admin) {
        this.cluster = cluster;
        this.admin = admin;
    }

    Optional<TopicDescription> describe(String topic) {
        return Cluster.awaitUnless(
                        admin.describeTopics(List.of(topic)).allTopicNames(), UnknownTopicOrPartitionException.class)
                .map(found -> found.get(topic));
    }

    /** Unless it is there. Kafka's own time limit would delete what nobody has consumed. */
    void makeForQueue(String topic) {
        make(
                topic,
                Map.of(
                        "cleanup.policy", "delete",
                        "retention.ms", "-1",
                        "retention.bytes", "-1",
                        "segment.bytes", Integer.toString(128 << 20),
                        "max.message.bytes", Integer.toString(Cluster.LARGEST_RECORD)));
    }

    /** Unless it is there. With three copies or more, a record is confirmed only once two have it. */
    void make(String topic, Map<String, String> settings) {
        if (describe(topic).isPresent()) {
            return;
        }
        int copies = cluster.config.replicationFactor() > 0
                ? cluster.config.replicationFactor()
                : Math.min(USUAL_COPIES, brokerCount());
        Map<String, String> all = new HashMap<>(settings);
        all.put("min.insync.replicas", copies < USUAL_COPIES ? "1" : "2");
        Cluster.awaitUnless(
                admin.createTopics(List.of(new NewTopic(topic, 1, (short) copies).configs(all)))
                        .all(),
                TopicExistsException.class);
    }

    /** One that is away counts, or a topic that is made meanwhile would have fewer copies for good. */
    private int brokerCount() {
        return Cluster.await(admin.describeCluster(new DescribeClusterOptions().includeFencedBrokers(true))
                        .nodes())
                .size();
    }

    Extent extentOf(String topic) {
        return patiently(
                UnknownTopicOrPartitionException.class,
                () -> new Extent(offsetOf(topic, OffsetSpec.earliest()), offsetOf(topic, OffsetSpec.latest())));
    }

    private long offsetOf(String topic, OffsetSpec which) {
        TopicPartition partition = new TopicPartition(topic, 0);
        return Cluster.await(admin.listOffsets(Map.of(partition, which)).partitionResult(partition))
                .offset();
    }

    /** Tries until the time-out while Kafka fails so, as it does until a change has reached all brokers and consumers. */
    <T> T patiently(Class<? extends KafkaException> passing, Supplier<T> request) {
        return patiently(passing, cluster.timeout, request);
    }

    <T> T patiently(Class<? extends KafkaException> passing, Duration longest, Supplier<T> request) {
        long deadline = System.nanoTime() + longest.toNanos();
        while (true) {
            try {
                return request.get();
            } catch (KafkaException e) {
                if (!passing.isInstance(e) || deadline - System.nanoTime() < 0) {
                    throw e;
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }

    void deleteBefore(String topic, long offset) {
        Cluster.await(admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
                .all());
    }
}
