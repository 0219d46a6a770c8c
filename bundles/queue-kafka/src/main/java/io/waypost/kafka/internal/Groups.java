package io.waypost.kafka.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.queue.Name;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Sets up Kafka's groups, and finds out how far they are. Any thread may call it, and each call blocks. */
final class Groups {

    /**
     * How far a group is.
     *
     * @param start the first offset that it has not settled
     */
    record Progress(long start, long depth) {}

    /** Kafka drops a record that it has lent so often. This is the most that a broker allows unless it is told otherwise. */
    static final int MOST_LOANS = 10;

    /** A hub that has been killed stays in its groups for 45 s, and Kafka allows up to 60. */
    private static final Duration LONGEST_MEMBERSHIP = Duration.ofSeconds(70);

    /** The last two give a consumer its partition as it joins, and not a heartbeat later. */
    private static final Map<String, String> SHARING = Map.of(
            "share.auto.offset.reset", "earliest",
            "share.delivery.count.limit", Integer.toString(MOST_LOANS),
            "share.isolation.level", "read_committed",
            "share.renew.acknowledge.enable", "true",
            "share.assignment.interval.ms", "0",
            "share.assignor.offload.enable", "false");

    private static final Map<String, String> ORDERING =
            Map.of("consumer.assignment.interval.ms", "0", "consumer.assignor.offload.enable", "false");

    private final TopicNames names;
    private final Admin admin;
    private final Topics topics;
    private final Accepted accepted;

    Groups(TopicNames names, Admin admin, Topics topics, Accepted accepted) {
        this.accepted = accepted;
        this.names = names;
        this.admin = admin;
        this.topics = topics;
    }

    /** Before its first consumer. A share group would otherwise start at the topic's end. */
    void prepare(Name name, String group, Declared.Reading reading) {
        String id = names.groupOf(name, group);
        List<AlterConfigOp> settings = (reading == Declared.Reading.SHARED ? SHARING : ORDERING)
                .entrySet().stream()
                        .map(each -> new AlterConfigOp(
                                new ConfigEntry(each.getKey(), each.getValue()), AlterConfigOp.OpType.SET))
                        .toList();
        Cluster.await(admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.GROUP, id), settings))
                .all());
        if (reading == Declared.Reading.SHARED) {
            String topic = names.topicOf(name);
            Map<TopicPartition, Long> start =
                    Map.of(new TopicPartition(topic, 0), topics.extentOf(topic).start());
            // Another hub's consumer may have joined since.
            topics.patiently(
                    UnknownTopicOrPartitionException.class,
                    () -> Cluster.awaitUnless(
                            admin.alterShareGroupOffsets(id, start).all(), GroupNotEmptyException.class));
        }
    }

    Progress progressOf(Declared queue, String group, Topics.Extent extent) {
        String id = names.groupOf(queue.name(), group);
        TopicPartition partition = new TopicPartition(names.topicOf(queue.name()), 0);
        Progress untouched = new Progress(extent.start(), extent.end() - extent.start());
        Optional<Progress> found =
                switch (requireNonNull(queue.groups().get(group)).reading()) {
                    case UNDECIDED -> Optional.empty();
                    case ORDERED ->
                        Cluster.awaitUnless(
                                        admin.listConsumerGroupOffsets(id).partitionsToOffsetAndMetadata(),
                                        GroupIdNotFoundException.class)
                                .map(offsets -> offsets.get(partition))
                                .map(committed -> new Progress(committed.offset(), extent.end() - committed.offset()));
                    case SHARED ->
                        Cluster.awaitUnless(
                                        admin.listShareGroupOffsets(Map.of(id, new ListShareGroupOffsetsSpec()))
                                                .partitionsToOffsetInfo(id),
                                        GroupIdNotFoundException.class)
                                .map(offsets -> offsets.get(partition))
                                .map(state -> new Progress(
                                        state.startOffset(), state.lag().orElse(extent.end() - state.startOffset())));
                };
        Progress stored = found.orElse(untouched);
        // Kafka's figures may be from before a purge, or from after the extent was taken.
        long start = Math.clamp(stored.start, extent.start(), extent.end());
        long depth = Math.clamp(stored.depth, 0, extent.end() - start);
        return new Progress(
                depth == 0 ? extent.end() : Math.min(accepted.skip(queue.name(), group, start), extent.end() - depth),
                depth);
    }

    /** Of the groups together: the first offset that any has not settled, and the depth of the one that is furthest behind. */
    static Progress slowest(Collection<Progress> groups, Topics.Extent extent) {
        return new Progress(
                groups.stream().mapToLong(Progress::start).min().orElse(extent.start()),
                groups.stream().mapToLong(Progress::depth).max().orElse(extent.end() - extent.start()));
    }

    /** Waits until every hub has let go of it. */
    void delete(Name name, String group, Declared.Reading reading) {
        List<String> id = List.of(names.groupOf(name, group));
        if (reading != Declared.Reading.UNDECIDED) {
            topics.patiently(
                    GroupNotEmptyException.class,
                    LONGEST_MEMBERSHIP,
                    () -> Cluster.awaitUnless(
                            reading == Declared.Reading.SHARED
                                    ? admin.deleteShareGroups(id).all()
                                    : admin.deleteConsumerGroups(id).all(),
                            GroupIdNotFoundException.class));
        }
    }
}
