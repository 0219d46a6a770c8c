package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteWriter;
import io.waypost.store.Store;
import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The round under way: its clocks, what it has changed, and how much more work it may do before it writes. */
final class Round {

    /** Bytes, and so many more for each message, after which a round leaves the rest to the next. */
    private static final long MOST_WORK = 4 << 20;

    private static final int WORK_A_MESSAGE = 256;
    private static final long MOST_NANOS = Duration.ofMillis(10).toNanos();

    final Shelf disk;
    final Shelf memory;
    final PageCache cache = new PageCache();
    final List<StoredQueue> changed = new ArrayList<>();
    final List<StoredQueue> grown = new ArrayList<>();

    /** The queues that have delayed or expiring messages, and the groups that have consumers or pausing ones. */
    final Set<StoredQueue> timed = new LinkedHashSet<>();

    final Set<Group> active = new LinkedHashSet<>();

    long number;

    /** The wall clock, by which delays and expiries outlast the hub. */
    long millis;

    /** Leases and pauses count ticks, so that neither a jump of the clock nor a frozen hub ends them. */
    long ticks;

    int heldCount;

    private final Supplier<QueueLimits> limits;
    private final Set<Group> woken = new LinkedHashSet<>();
    private final List<Runnable> afterCommit = new ArrayList<>();
    private final List<Runnable> savers = new ArrayList<>();
    private ByteWriter scratch = new ByteWriter();
    private long spent;
    private long deadline;
    private boolean late;

    Round(Store disk, Store memory, Supplier<QueueLimits> limits, long millis) {
        this.disk = new Shelf(disk);
        this.memory = new Shelf(memory);
        this.limits = limits;
        this.millis = millis;
    }

    QueueLimits limits() {
        return limits.get();
    }

    static long ticksOf(long millis) {
        long tick = Ticker.TICK.toMillis();
        return (millis + tick - 1) / tick;
    }

    /** The first tick that is surely so much later. */
    long tickAfter(long laterMillis) {
        return ticks + ticksOf(laterMillis) + 1;
    }

    long millisAt(long tick) {
        return millis + (tick - ticks) * Ticker.TICK.toMillis();
    }

    /** Starts the allowance anew. */
    void allowWork() {
        spent = 0;
        late = false;
        deadline = System.nanoTime() + MOST_NANOS;
    }

    /** Lets one more message through. */
    void allowSomeWork() {
        spent = Math.min(spent, MOST_WORK - 1);
        late = false;
    }

    void spend(long bytes) {
        spent += bytes + WORK_A_MESSAGE;
    }

    long spent() {
        return spent;
    }

    /** For after work that bytes say little about. */
    void watchClock() {
        late = System.nanoTime() - deadline > 0;
    }

    boolean hasTime() {
        return spent < MOST_WORK && !late;
    }

    ByteWriter scratch() {
        return scratch;
    }

    /** Changes what queues, groups and bindings there are. Null deletes. */
    void define(byte[] key, byte @Nullable [] value) {
        if (value == null) {
            disk.changes.delete(key);
        } else {
            disk.changes.put(key, value);
        }
        disk.changes.sync();
    }

    void wake(Group group) {
        if (group.rota.size() > 0) {
            woken.add(group);
        }
    }

    boolean hasWokenGroups() {
        return !woken.isEmpty() || !grown.isEmpty();
    }

    /** A group that the round has no time to finish goes last in the next. */
    void serveGroups() {
        allowWork();
        grown.forEach(StoredQueue::wakeGroups);
        grown.clear();
        while (!woken.isEmpty() && hasTime()) {
            Group group = woken.iterator().next();
            woken.remove(group);
            if (!group.rota.serve()) {
                woken.add(group);
            }
        }
    }

    /**
     * Writes what there is, if that is as much as a round should hold. It is for long work that cannot be put off, between
     * its messages. Pages that were read before may have left the cache afterwards.
     */
    void breathe() {
        if (!hasTime()) {
            commit();
            allowWork();
        }
    }

    /** Runs at the start of each commit. */
    void onSave(Runnable action) {
        savers.add(action);
    }

    void afterCommit(Runnable action) {
        afterCommit.add(action);
    }

    /** The disk comes first, since only it can fail. */
    void commit() {
        savers.forEach(Runnable::run);
        changed.forEach(StoredQueue::save);
        changed.clear();
        disk.commit();
        memory.commit();
        afterCommit.forEach(Runnable::run);
        afterCommit.clear();
        cache.trim(limits().cacheBytes());
        if (scratch.array().length > 4 * Page.FULL_BYTES) {
            scratch = new ByteWriter();
        }
        number++;
    }
}
