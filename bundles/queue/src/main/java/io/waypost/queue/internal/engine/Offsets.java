package io.waypost.queue.internal.engine;

import static java.util.Objects.requireNonNull;

import io.waypost.store.Changes;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A set of a queue's offsets that starts as all of them, those to come included, and only loses members. So a put changes
 * no set, an unbroken backlog takes no memory, and a broken one takes a bit for each message.
 *
 * <p>Offsets are grouped in chunks. Above the highest chunk all are members, and below it a missing chunk has none.
 */
final class Offsets {

    private static final int SHIFT = 10;
    private static final int CHUNK = 1 << SHIFT;

    private final long queue;
    private final long set;
    private final NavigableMap<Long, BitSet> chunks = new TreeMap<>();
    private final Set<Long> changed = new HashSet<>(2);

    /** The first chunk that has lost nothing and is not kept. */
    private long frontier;

    private long members;
    private long recentIndex = -1;
    private @Nullable BitSet recent;
    private long lastChanged = -1;

    Offsets(long queue, long set) {
        this.queue = queue;
        this.set = set;
    }

    /** Takes chunks in rising order. */
    void load(long index, byte[] bits) {
        BitSet chunk = BitSet.valueOf(bits);
        chunks.put(index, chunk);
        members += chunk.cardinality();
        frontier = index + 1;
    }

    /** How many members lie below the queue's tail. */
    long size(long tail) {
        return members + tail - frontier * CHUNK;
    }

    private @Nullable BitSet chunk(long index) {
        if (index != recentIndex) {
            recentIndex = index;
            recent = chunks.get(index);
        }
        return recent;
    }

    private static int bit(long offset) {
        return (int) (offset & (CHUNK - 1));
    }

    boolean contains(long offset) {
        BitSet chunk = chunk(offset >> SHIFT);
        return chunk == null ? offset >> SHIFT >= frontier : chunk.get(bit(offset));
    }

    /** The lowest member from that offset on, which may be one that is yet to come. */
    long next(long from) {
        if (contains(from)) {
            return from;
        }
        for (Map.Entry<Long, BitSet> each : chunks.tailMap(from >> SHIFT, true).entrySet()) {
            int found = each.getValue().nextSetBit(each.getKey() == from >> SHIFT ? bit(from) : 0);
            if (found >= 0) {
                return each.getKey() * CHUNK + found;
            }
        }
        return frontier * CHUNK;
    }

    /** The offset after the highest that it has lost. */
    long end() {
        Map.Entry<Long, BitSet> highest = chunks.lastEntry();
        return highest == null
                ? 0
                : highest.getKey() * CHUNK + highest.getValue().previousClearBit(CHUNK - 1) + 1;
    }

    /** Returns whether it was a member. */
    boolean remove(long offset) {
        if (!contains(offset)) {
            return false;
        }
        long index = offset >> SHIFT;
        BitSet chunk = reach(index);
        chunk.clear(bit(offset));
        members--;
        if (chunk.isEmpty()) {
            dropIfEmpty(index);
        }
        return true;
    }

    /** For mending a store. */
    void add(long offset) {
        if (!contains(offset)) {
            reach(offset >> SHIFT).set(bit(offset));
            members++;
        }
    }

    /** Returns that chunk, to be changed. */
    private BitSet reach(long index) {
        while (frontier <= index) {
            BitSet full = new BitSet(CHUNK);
            full.set(0, CHUNK);
            place(frontier++, full);
            dropIfEmpty(frontier - 2);
        }
        if (chunk(index) == null) {
            place(index, new BitSet(CHUNK));
        }
        if (index != lastChanged) {
            lastChanged = index;
            changed.add(index);
        }
        return requireNonNull(chunk(index));
    }

    private void place(long index, BitSet chunk) {
        chunks.put(index, chunk);
        changed.add(index);
        members += chunk.cardinality();
        recentIndex = -1;
    }

    /** The highest stays, since it marks the frontier. */
    private void dropIfEmpty(long index) {
        BitSet chunk = chunks.get(index);
        if (chunk != null && chunk.isEmpty() && index < frontier - 1) {
            chunks.remove(index);
            changed.add(index);
            recentIndex = -1;
        }
    }

    /** Loses every member below the tail. */
    void clear(long tail) {
        forget();
        BitSet toCome = new BitSet(CHUNK);
        toCome.set(bit(tail), CHUNK);
        place(tail >> SHIFT, toCome);
        frontier = (tail >> SHIFT) + 1;
    }

    /** Leaves nothing of it in the store, once it is saved. */
    void forget() {
        changed.addAll(chunks.keySet());
        chunks.clear();
        members = 0;
        frontier = 0;
        recentIndex = -1;
    }

    void become(Offsets other) {
        forget();
        other.chunks.forEach((index, chunk) -> place(index, (BitSet) chunk.clone()));
        frontier = other.frontier;
    }

    void save(Changes changes) {
        if (changed.isEmpty()) {
            return;
        }
        for (long index : changed) {
            BitSet chunk = chunks.get(index);
            if (chunk == null) {
                changes.delete(Keys.OFFSETS.of(queue, set, index));
            } else {
                changes.put(Keys.OFFSETS.of(queue, set, index), chunk.toByteArray());
            }
        }
        changed.clear();
        lastChanged = -1;
    }
}
