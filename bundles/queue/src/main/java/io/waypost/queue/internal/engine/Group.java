package io.waypost.queue.internal.engine;

import static java.util.Objects.requireNonNull;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueSettings;
import io.waypost.store.Changes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one consumer group has yet to settle, and how often it has tried. */
sealed class Group permits Mirror {

    private static final int MOST_DOUBLINGS = 6;

    /** So many may be held even while the hub as a whole holds too many. */
    private static final int ALWAYS_ALLOWED = 16;

    final StoredQueue queue;
    final long id;
    final String name;
    final String creator;
    final Offsets owed;

    /** Those of the owed that no consumer has been given, so that an attempt counts even if the hub is killed. */
    final Offsets fresh;

    final Rota rota = new Rota(this);

    private final Round round;
    private final Map<Long, Held> held = new HashMap<>(2);
    private final NavigableSet<Held> pausing = new TreeSet<>(Held.BY_DEADLINE);
    private final Set<Held> unrecorded = new HashSet<>(0);

    Group(StoredQueue queue, long id, String name, String creator) {
        this.queue = queue;
        this.round = queue.round;
        this.id = id;
        this.name = name;
        this.creator = creator;
        this.owed = new Offsets(queue.id, 2 * id);
        this.fresh = new Offsets(queue.id, 2 * id + 1);
    }

    long depth() {
        return owed.size(queue.counts.tail);
    }

    int pausingCount() {
        return pausing.size();
    }

    @Nullable
    Held held(long offset) {
        return held.get(offset);
    }

    boolean hasLeased(long offset) {
        Held found = held.get(offset);
        return found != null && found.taker != null;
    }

    int attemptsAt(long offset) {
        Held found = held.get(offset);
        if (found != null) {
            return found.attempts;
        }
        return fresh.contains(offset) ? 0 : 1;
    }

    boolean mayHoldMore() {
        return held.size() < ALWAYS_ALLOWED || round.heldCount < round.limits().maxHeld();
    }

    private Held hold(long offset, int attempts) {
        Held added = new Held(offset, attempts);
        held.put(offset, added);
        round.heldCount++;
        return added;
    }

    /** For a new message that has failed elsewhere. */
    void presumeTried(long offset, int attempts) {
        fresh.remove(offset);
        hold(offset, attempts).failures = attempts;
    }

    /** Counts an attempt at a message that is about to be leased. */
    Held attempt(long offset, Page page) {
        Held message = fresh.remove(offset) ? hold(offset, 0) : held.get(offset);
        if (message == null) {
            message = hold(offset, 1);
        }
        message.page = page;
        message.size = page.entry(offset).message().size();
        if (++message.attempts > 1 || message.recorded) {
            unrecorded.add(message);
        }
        queue.changed();
        return message;
    }

    /** Has the group owe a message no longer. The queue is not told. */
    void pass(long offset) {
        owed.remove(offset);
        fresh.remove(offset);
        Held message = held.remove(offset);
        if (message != null) {
            forget(message);
        }
    }

    private void forget(Held message) {
        round.heldCount--;
        if (message.pausing) {
            pausing.remove(message);
            round.wake(this);
        }
        if (message.recorded) {
            queue.shelf.changes.delete(Keys.RETRY.of(queue.id, id, message.offset));
        }
        if (!unrecorded.isEmpty()) {
            unrecorded.remove(message);
        }
    }

    /** Takes one that has been leased, and no longer is. */
    void settle(Held message) {
        pass(message.offset);
        queue.releaseIfSettled(message.offset, requireNonNull(message.page), message.size);
    }

    void reject(Held message, String reason) {
        queue.bury(
                queue.log.pageOf(message.offset).entry(message.offset), new DeadLetter(name, reason, message.attempts));
        settle(message);
        round.breathe();
    }

    /** {@code pauseMillis} may be {@link QueueFrames#BACK_OFF}. */
    void fail(Held message, String reason, long pauseMillis) {
        QueueSettings settings = queue.definition().settings();
        message.failures++;
        if (settings.maxAttempts() > 0 && message.failures >= settings.maxAttempts()) {
            reject(message, reason);
            return;
        }
        long backOff = settings.backOff().toMillis() << Math.min(MOST_DOUBLINGS, message.failures - 1);
        offerAgain(message, pauseMillis == QueueFrames.BACK_OFF ? backOff : pauseMillis);
    }

    void offerAgain(Held message, long pauseMillis) {
        pause(message, pauseMillis);
        unrecorded.add(message);
        queue.changed();
    }

    private void pause(Held message, long millis) {
        message.pausing = millis > 0;
        if (message.pausing) {
            message.deadline = round.tickAfter(millis);
            pausing.add(message);
            round.active.add(this);
        } else {
            rota.offer(message.offset);
        }
    }

    /** Returns whether it needs further ticks. */
    boolean tick() {
        while (!pausing.isEmpty() && pausing.first().deadline <= round.ticks) {
            pause(requireNonNull(pausing.pollFirst()), 0);
        }
        rota.tick();
        return !pausing.isEmpty() || rota.size() > 0;
    }

    /** Settles everything. */
    void clear() {
        rota.recallAll();
        held.values().forEach(this::forget);
        held.clear();
        owed.clear(queue.counts.tail);
        fresh.clear(queue.counts.tail);
    }

    void loadRetry(long offset, byte[] value) {
        ByteReader in = ByteReader.of(value);
        Held message = hold(offset, in.readVarint());
        message.failures = in.readVarint();
        message.recorded = true;
        pause(message, in.readLong() - round.millis);
    }

    void save(Changes changes) {
        owed.save(changes);
        fresh.save(changes);
        if (unrecorded.isEmpty()) {
            return;
        }
        for (Held message : unrecorded) {
            long pauseEnd = message.pausing ? round.millisAt(message.deadline) : 0;
            message.recorded = true;
            changes.put(
                    Keys.RETRY.of(queue.id, id, message.offset),
                    new ByteWriter(16)
                            .writeVarint(message.attempts)
                            .writeVarint(message.failures)
                            .writeLong(pauseEnd)
                            .toArray());
        }
        unrecorded.clear();
    }
}
