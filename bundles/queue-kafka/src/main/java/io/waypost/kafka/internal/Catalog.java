package io.waypost.kafka.internal;

import io.waypost.ErrorCode;
import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queued.QueueSettings;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;

/** Makes and deletes queues and groups, within their limits. Any thread may call it, and each call may block. */
final class Catalog {

    private final Cluster cluster;
    private final Register register;
    private final Topics topics;
    private final Groups groups;

    /** Those whose topic this hub has seen. A hub may have died between declaring a queue and making that. */
    private final Set<Name> seen = ConcurrentHashMap.newKeySet();

    Catalog(Cluster cluster, Register register, Topics topics, Groups groups) {
        this.cluster = cluster;
        this.register = register;
        this.topics = topics;
        this.groups = groups;
    }

    /** Whether {@link #open} has nothing to do. */
    boolean isOpen(Name name) {
        return seen.contains(name) && register.known(name) != null;
    }

    /** For when its declaration has changed. */
    void doubt(Name name) {
        if (register.known(name) == null) {
            seen.remove(name);
        }
    }

    Optional<Declared> find(Name name) {
        register.catchUp();
        return Optional.ofNullable(register.known(name));
    }

    Declared require(Name name) {
        return find(name).orElseThrow(name::absence);
    }

    /** Makes it if it is not there, and returns whether it has. A topic that is there already is adopted as it is. */
    synchronized boolean open(Name name, Caller caller, QueueSettings ifNew) {
        String topic = cluster.names.topicOf(name);
        cluster.names.check(name);
        // In this order, since a hub declares a queue before it makes its topic.
        Optional<TopicDescription> found = topics.describe(topic);
        int partitions = found.map(known -> known.partitions().size()).orElse(0);
        boolean isNew = find(name).isEmpty();
        if (isNew) {
            caller.checkCreation(name);
            checkRoom(name, caller.user());
        }
        if (partitions > 1) {
            throw ErrorCode.INVALID.because("The %s is the topic %s, which has %d partitions, and a queue needs one."
                    .formatted(name, topic, partitions));
        }
        if (isNew) {
            register.declare(
                    name,
                    caller.user(),
                    ifNew,
                    found.map(known -> register.hasRetired(name, known.topicId()))
                            .orElse(true));
        }
        if (partitions == 0) {
            makeTopic(name, topic, isNew);
        }
        seen.add(name);
        return isNew;
    }

    private void makeTopic(Name name, String topic, boolean isNew) {
        try {
            topics.makeForQueue(topic);
        } catch (ApiException e) {
            if (isNew && !(e instanceof RetriableException)) {
                register.forget(name, "");
            }
            throw e;
        }
        topics.extentOf(topic);
    }

    /** Dead letters must always have a place. */
    private void checkRoom(Name name, String user) {
        int most = cluster.config.maxQueuesPerUser();
        if (register.known(name.source()) == null
                && register.known().stream()
                                .filter(queue -> queue.creator().equals(user))
                                .count()
                        >= most) {
            throw ErrorCode.LIMIT.because(
                    "A user may have made %d queues and mailboxes on Kafka (maxQueuesPerUser).".formatted(most));
        }
    }

    synchronized void change(Name name, QueueSettings settings) {
        Declared queue = require(name);
        if (!queue.settings().and(settings).equals(queue.settings())) {
            register.declare(name, queue.creator(), queue.settings().and(settings), queue.owned());
        }
    }

    /** Whether {@link #openGroup} has nothing to do. */
    static boolean has(Declared queue, String group, Declared.Reading reading) {
        Declared.Group known = queue.groups().get(group);
        return known != null && (reading == Declared.Reading.UNDECIDED || known.reading() == reading);
    }

    synchronized void openGroup(Name name, String group, String user, Declared.Reading reading) {
        Declared queue = require(name);
        Declared.Group old = queue.groups().get(group);
        if (has(queue, group, reading)) {
            return;
        }
        if (old != null && old.reading() != Declared.Reading.UNDECIDED) {
            throw name.otherOrder(group, old.reading() == Declared.Reading.ORDERED);
        }
        int most = cluster.config.maxGroupsPerQueue();
        if (old == null && queue.groups().size() >= most) {
            throw ErrorCode.LIMIT.because("A queue on Kafka may have %d groups (maxGroupsPerQueue).".formatted(most));
        }
        if (old == null) {
            trim(name);
        }
        if (reading != Declared.Reading.UNDECIDED) {
            groups.prepare(name, group, reading);
        }
        register.declare(name, group, new Declared.Group(old == null ? user : old.creator(), reading));
    }

    /** How far each group of a queue is. */
    record Standing(Topics.Extent extent, Map<String, Groups.Progress> groups) {

        Groups.Progress whole() {
            return Groups.slowest(groups.values(), extent);
        }

        /** Of one group, or with an empty name of the whole queue. */
        Groups.Progress of(Name name, String group) {
            return group.isEmpty()
                    ? whole()
                    : Optional.ofNullable(groups.get(group)).orElseThrow(() -> name.absenceOf(group));
        }
    }

    private Topics.Extent extentOf(Name name) {
        String topic = cluster.names.topicOf(name);
        return seen.contains(name) || topics.describe(topic).isPresent()
                ? topics.extentOf(topic)
                : new Topics.Extent(0, 0);
    }

    Standing standingOf(Declared queue) {
        return standingOf(queue, extentOf(queue.name()));
    }

    private Standing standingOf(Declared queue, Topics.Extent extent) {
        Map<String, Groups.Progress> progress = new TreeMap<>();
        queue.groups().keySet().forEach(group -> progress.put(group, groups.progressOf(queue, group, extent)));
        return new Standing(extent, progress);
    }

    /** Deletes the records that every group has settled, unless the topic is somebody else's. */
    void trim(Name name) {
        // In this order, so that no record is deleted that was put after a group was made.
        Topics.Extent extent = extentOf(name);
        find(name).filter(Declared::owned).ifPresent(queue -> {
            long settled = standingOf(queue, extent).whole().start();
            if (settled > extent.start()) {
                deleteBefore(queue, settled);
            }
        });
    }

    static Declared checkOwned(Declared queue) {
        if (!queue.owned()) {
            throw ErrorCode.INVALID.because(
                    "The topic of the %s was there before it, so the hub deletes no record from it."
                            .formatted(queue.name()));
        }
        return queue;
    }

    void deleteBefore(Declared queue, long offset) {
        topics.deleteBefore(cluster.names.topicOf(checkOwned(queue).name()), offset);
    }

    void deleteGroup(Declared queue, String group) {
        Declared.Group old = Optional.ofNullable(queue.groups().get(group))
                .orElseThrow(() -> queue.name().absenceOf(group));
        register.forget(queue.name(), group);
        groups.delete(queue.name(), group, old.reading());
    }

    /**
     * Its topic stays, and is emptied if it is the hubs' own. A producer goes on asking for a topic for minutes, and a broker at its
     * defaults would make it anew, with one copy and a time limit.
     */
    void delete(Declared queue) {
        queue.groups().keySet().forEach(group -> deleteGroup(queue, group));
        Optional<TopicDescription> topic = topics.describe(cluster.names.topicOf(queue.name()));
        if (queue.owned() && topic.isPresent()) {
            deleteBefore(queue, extentOf(queue.name()).end());
            register.retire(queue.name(), topic.get().topicId());
        } else {
            register.forget(queue.name(), "");
        }
    }
}
