package io.waypost.siena.internal.index;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Buckets by hash. A look-up takes no lock, boxes nothing, and for a hash that is absent reads one array of numbers, which
 * the JDK's maps cannot offer.
 */
final class PointTable extends Branch {

    /** A slot keeps its hash once it has one, so that a reader never pairs a hash with another's bucket. */
    private static final class Slots {
        final AtomicIntegerArray hashes;
        final AtomicReferenceArray<@Nullable Bucket> buckets;

        Slots(int capacity) {
            hashes = new AtomicIntegerArray(capacity);
            buckets = new AtomicReferenceArray<>(capacity);
        }

        @Nullable
        Bucket get(int hash) {
            int mask = hashes.length() - 1;
            for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
                int found = hashes.get(slot);
                if (found == hash) {
                    return buckets.get(slot);
                }
                if (found == FREE) {
                    return null;
                }
            }
        }

        /** Returns whether it took a free slot. */
        boolean put(int hash, @Nullable Bucket bucket) {
            int mask = hashes.length() - 1;
            int slot = hash & mask;
            while (hashes.get(slot) != hash && hashes.get(slot) != FREE) {
                slot = (slot + 1) & mask;
            }
            buckets.set(slot, bucket);
            return hashes.getAndSet(slot, hash) == FREE;
        }
    }

    private static final int FREE = 0;
    private static final int LEAST_CAPACITY = 8;

    private volatile Slots slots = new Slots(LEAST_CAPACITY);
    private int taken;
    private int variety;

    PointTable(Dimension dimension) {
        super(dimension);
    }

    private static int hashOf(long point) {
        return (int) point | Integer.MIN_VALUE;
    }

    @Override
    void match(Probe probe) {
        Slots current = slots;
        if (dimension.reading().isMultiple()) {
            probe.readEach(dimension, point -> {
                Bucket bucket = current.get(hashOf(point));
                if (bucket != null && probe.isNew(bucket)) {
                    bucket.match(probe);
                }
            });
            return;
        }
        long point = probe.read(dimension);
        Bucket bucket = point == Dimension.ABSENT ? null : current.get(hashOf(point));
        if (bucket != null) {
            bucket.match(probe);
        }
    }

    @Override
    void add(Term term, int depth) {
        int hash = hashOf(term.key(depth).low());
        Bucket bucket = slots.get(hash);
        variety += bucket == null ? 1 : 0;
        put(hash, Objects.requireNonNullElse(bucket, Rows.EMPTY).add(term, depth + 1));
    }

    @Override
    void remove(Term term, int depth) {
        int hash = hashOf(term.key(depth).low());
        Bucket left = requireNonNull(slots.get(hash)).remove(term, depth + 1);
        variety -= left.size() == 0 ? 1 : 0;
        put(hash, left.size() == 0 ? null : left);
    }

    private void put(int hash, @Nullable Bucket bucket) {
        Slots old = slots;
        taken += old.put(hash, bucket) ? 1 : 0;
        int capacity = old.hashes.length();
        if (taken > capacity / 2 || (capacity > LEAST_CAPACITY && variety < capacity / 16)) {
            Slots fresh = new Slots(Math.max(LEAST_CAPACITY, Integer.highestOneBit(3 * variety) * 2));
            for (int slot = 0; slot < capacity; slot++) {
                Bucket kept = old.buckets.get(slot);
                if (kept != null) {
                    fresh.put(old.hashes.get(slot), kept);
                }
            }
            taken = variety;
            slots = fresh;
        }
    }

    /** How many different points it holds. */
    int variety() {
        return variety;
    }

    @Override
    boolean isEmpty() {
        return variety == 0;
    }

    @Override
    long crowd(Key key) {
        Bucket bucket = slots.get(hashOf(key.low()));
        return bucket == null ? 0 : bucket.size();
    }

    @Override
    void collect(List<Term> terms) {
        Slots current = slots;
        for (int slot = 0; slot < current.buckets.length(); slot++) {
            Bucket bucket = current.buckets.get(slot);
            if (bucket != null) {
                bucket.collect(terms);
            }
        }
    }
}
