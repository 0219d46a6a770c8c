package io.waypost.kafka.internal;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.queue.Name;
import io.waypost.queued.QueueSettings;
import io.waypost.text.Utf8;
import io.waypost.time.Threads;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The queues and groups that there are, in a compacted topic that every hub follows. Any thread may call it.
 *
 * <pre>
 * key   = {"group":GROUP,"mailbox":false,"name":NAME}          with an empty group for the queue itself
 * value = {"creator":USER,"owned":true,"settings":{...}}  |  {"creator":USER,"reading":"SHARED"}  |  null
 *       | {"emptiedTopic":ID}                             for a queue that is deleted, and whose topic a hub has made
 * </pre>
 */
final class Register implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Register.class);
    private static final Duration POLL = Duration.ofMillis(500);

    private final Cluster cluster;
    private final Topics topics;
    private final Producer<byte[], byte[]> producer;

    private final TopicPartition partition;
    private final Thread thread = Threads.named("kafka-register").newThread(this::follow);
    private final Map<Name, Declared> queues = new ConcurrentHashMap<>();
    private final Map<Name, String> emptiedTopics = new ConcurrentHashMap<>();

    /** Compaction can leave a group before its queue. For the register's thread. */
    private final Map<Name, Map<String, Declared.Group>> groups = new HashMap<>();

    private volatile boolean exists;
    private long position;
    private Consumer<Name> changes = name -> {};

    Register(Cluster cluster, Topics topics, Producer<byte[], byte[]> producer) {
        this.cluster = cluster;
        this.topics = topics;
        this.producer = producer;

        this.partition = new TopicPartition(cluster.names.register(), 0);
    }

    /** The listener hears of each queue whose declaration has changed. */
    void start(Consumer<Name> listener) {
        changes = listener;
        thread.start();
    }

    /** As far as this hub has heard. */
    @Nullable
    Declared known(Name name) {
        return queues.get(name);
    }

    Collection<Declared> known() {
        return queues.values();
    }

    /** Waits until this hub has heard all that any has written. */
    void catchUp() {
        if (!exists) {
            topics.make(partition.topic(), Map.of("cleanup.policy", "compact"));
            exists = true;
        }
        awaitPosition(topics.extentOf(partition.topic()).end());
    }

    private synchronized void awaitPosition(long wanted) {
        long deadline = System.nanoTime() + cluster.timeout.toNanos();
        try {
            while (position < wanted) {
                if (deadline - System.nanoTime() <= 0) {
                    throw new TimeoutException("The topic %s could not be read.".formatted(partition.topic()));
                }
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    void declare(Name name, String creator, QueueSettings settings, boolean owned) {
        write(name, "", Map.of("creator", creator, "settings", settings.given(), "owned", owned));
    }

    void declare(Name name, String group, Declared.Group value) {
        write(
                name,
                group,
                Map.of("creator", value.creator(), "reading", value.reading().name()));
    }

    /** Forgets a queue, but not that its topic is the hubs' own. */
    void retire(Name name, Uuid topicId) {
        write(name, "", Map.of("emptiedTopic", topicId.toString()));
    }

    boolean hasRetired(Name name, Uuid topicId) {
        return topicId.toString().equals(emptiedTopics.get(name));
    }

    /** With an empty group, the queue itself. */
    void forget(Name name, String group) {
        write(name, group, null);
    }

    private void write(Name name, String group, @Nullable Map<String, Object> value) {
        byte[] key = json(Map.of("name", name.text(), "mailbox", name.isMailbox(), "group", group));
        awaitPosition(Cluster.await(producer.send(
                                new ProducerRecord<>(partition.topic(), 0, key, value == null ? null : json(value))))
                        .offset()
                + 1);
    }

    private static byte[] json(Map<String, Object> members) {
        return Utf8.encode(MessageJson.valueToText(new TreeMap<>(members)));
    }

    private void follow() {
        while (!thread.isInterrupted()) {
            try (var consumer = cluster.newConsumer("")) {
                consumer.assign(List.of(partition));
                consumer.seek(partition, position);
                while (true) {
                    ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
                    records.forEach(this::apply);
                    records.nextOffsets().values().forEach(next -> reach(next.offset()));
                }
            } catch (KafkaException e) {
                // Whoever waits for the register reports it.
                LOG.debug("Could not read the register.", e);
                LockSupport.parkNanos(POLL.toNanos());
            }
        }
    }

    private synchronized void reach(long offset) {
        position = offset;
        notifyAll();
    }

    private void apply(ConsumerRecord<byte[], byte[]> record) {
        try {
            Message key = Message.of(MessageJson.readAttributes(record.key()));
            apply(
                    Name.of(key.string("name"), key.bool("mailbox")),
                    key.string("group"),
                    record.value() == null ? null : Message.of(MessageJson.readAttributes(record.value())));
        } catch (WaypostException | IllegalArgumentException e) {
            LOG.error(
                    "Record {} of the topic {} is not a hub's, and is passed over.",
                    record.offset(),
                    record.topic(),
                    e);
        }
    }

    private void apply(Name name, String group, @Nullable Message value) {
        Map<String, Declared.Group> own = new TreeMap<>(groups.getOrDefault(name, Map.of()));
        if (!group.isEmpty()) {
            own.compute(group, (same, old) -> value == null ? null : groupOf(value, old));
            queues.computeIfPresent(
                    name, (same, old) -> new Declared(name, old.creator(), old.settings(), old.owned(), own));
        } else if (value == null || value.has("emptiedTopic")) {
            emptiedTopics.compute(name, (same, old) -> value == null ? null : value.string("emptiedTopic"));
            own.clear();
            queues.remove(name);
        } else {
            queues.put(
                    name,
                    new Declared(
                            name,
                            value.string("creator"),
                            QueueSettings.of(value.group("settings")),
                            value.bool("owned"),
                            own));
        }
        groups.compute(name, (same, old) -> own.isEmpty() ? null : own);
        changes.accept(name);
    }

    /** One hub may declare a group just after another's consumer has decided how it is read. */
    private static Declared.Group groupOf(Message value, Declared.@Nullable Group old) {
        Declared.Reading reading = Declared.Reading.valueOf(value.string("reading"));
        return old != null && reading == Declared.Reading.UNDECIDED
                ? old
                : new Declared.Group(value.string("creator"), reading);
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
