package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.time.Ticker;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one shelf remembers so as to store nothing twice: producers' sequences, and idempotency keys. Each is written with
 * its message, and starts with the time when it lapses.
 */
final class Repeats {

    private static final long PRODUCER_MILLIS = Duration.ofDays(7).toMillis();
    private static final int PRODUCERS_CACHED = 1024;
    private static final int SWEPT_A_TICK = 4000;
    private static final long SWEEP_PAUSE_TICKS = Ticker.ticks(Duration.ofMinutes(10));

    private record Who(String user, long id) {

        byte[] key() {
            return Keys.PRODUCER.start(id).writeText(user).toArray();
        }
    }

    private final Round round;
    private final Shelf shelf;
    private final Map<Who, Producer> producers = new HashMap<>();
    private final Map<Who, Producer> changedProducers = new HashMap<>();
    private final Map<ByteBuffer, Long> newKeys = new HashMap<>();
    private final Deque<Keys> unswept = new ArrayDeque<>();
    private byte @Nullable [] sweptTo;
    private long nextSweep = SWEEP_PAUSE_TICKS / 10;

    Repeats(Round round, Shelf shelf) {
        this.round = round;
        this.shelf = shelf;
        round.onSave(this::save);
    }

    private Producer producer(Who who) {
        return producers.computeIfAbsent(who, absent -> {
            byte[] value = shelf.store.get(who.key());
            return value == null
                    ? new Producer()
                    : new Producer(new ByteReader().wrap(value, Long.BYTES, value.length));
        });
    }

    Producer.Outcome outcomeOf(String user, Put.Serial serial) {
        return serial.producer() == 0
                ? Producer.Outcome.NEW
                : producer(new Who(user, serial.producer())).outcomeOf(serial.sequence());
    }

    void add(String user, Put.Serial serial, Producer.Outcome outcome) {
        if (serial.producer() != 0) {
            Who who = new Who(user, serial.producer());
            Producer producer = producer(who);
            producer.add(serial.sequence(), serial.oldestUnanswered(), outcome);
            changedProducers.put(who, producer);
        }
    }

    private static byte[] keyOf(StoredQueue queue, String key) {
        return Keys.IDEMPOTENCY.start(queue.id).writeText(key).toArray();
    }

    boolean hasSeen(StoredQueue queue, String key) {
        byte[] stored = keyOf(queue, key);
        if (newKeys.containsKey(ByteBuffer.wrap(stored))) {
            return true;
        }
        byte[] value = shelf.store.get(stored);
        return value != null && !hasLapsed(value);
    }

    void add(StoredQueue queue, String key) {
        newKeys.put(
                ByteBuffer.wrap(keyOf(queue, key)),
                round.millis + queue.definition().settings().keyWindow().toMillis());
    }

    private boolean hasLapsed(byte[] value) {
        return ByteReader.longAt(value, 0) <= round.millis;
    }

    /** Deletes some of what has lapsed. What this round renews is written afterwards. */
    void sweep() {
        if (unswept.isEmpty() && round.ticks >= nextSweep) {
            unswept.addAll(List.of(Keys.IDEMPOTENCY, Keys.PRODUCER));
        }
        Keys kind = unswept.peek();
        if (kind == null) {
            return;
        }
        int[] left = {SWEPT_A_TICK};
        shelf.store.scan(Objects.requireNonNullElse(sweptTo, kind.of()), Keys.after(kind.of()), (key, value) -> {
            if (hasLapsed(value.get())) {
                shelf.changes.delete(key);
                shelf.changes.frees(key.length);
            }
            sweptTo = key;
            return --left[0] > 0;
        });
        if (left[0] > 0) {
            unswept.remove();
            sweptTo = null;
            nextSweep = round.ticks + SWEEP_PAUSE_TICKS;
        }
    }

    private void save() {
        changedProducers.forEach((who, producer) -> shelf.changes.put(
                who.key(),
                new ByteWriter()
                        .writeLong(round.millis + PRODUCER_MILLIS)
                        .write(producer.encode())
                        .toArray()));
        changedProducers.clear();
        newKeys.forEach((key, until) -> shelf.changes.put(
                key.array(), new ByteWriter(Long.BYTES).writeLong(until).toArray()));
        newKeys.clear();
        if (producers.size() > PRODUCERS_CACHED) {
            producers.clear();
        }
    }
}
