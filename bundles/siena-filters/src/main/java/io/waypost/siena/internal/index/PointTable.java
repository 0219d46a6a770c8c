package io.waypost.siena.internal.index;

import static java.util.Objects.requireNonNull;

import io.waypost.bytes.RollingHash;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Buckets by point. A look-up takes no lock, boxes nothing, and for a point that is absent reads one array of numbers, which
 * the JDK's maps cannot offer.
 */
final class PointTable extends Branch {

    /**
     * Each point is stored with its top bit flipped, so that a new slot reads as {@link Dimension#ABSENT}. A slot keeps its
     * point once it has one, so that a reader never pairs a point with another's bucket.
     */
    private static final class Slots {
        private final AtomicLongArray points;
        final AtomicReferenceArray<@Nullable Bucket> buckets;

        Slots(int capacity) {
            points = new AtomicLongArray(capacity);
            buckets = new AtomicReferenceArray<>(capacity);
        }

        long pointAt(int slot) {
            return points.get(slot) ^ Dimension.ABSENT;
        }

        @Nullable
        Bucket get(long point) {
            int mask = points.length() - 1;
            for (int slot = RollingHash.spread(point) & mask; ; slot = (slot + 1) & mask) {
                long found = pointAt(slot);
                if (found == Dimension.ABSENT) {
                    return null;
                }
                if (found == point) {
                    return buckets.get(slot);
                }
            }
        }

        /** Returns whether it took a free slot. */
        boolean put(long point, @Nullable Bucket bucket) {
            int mask = points.length() - 1;
            int slot = RollingHash.spread(point) & mask;
            while (pointAt(slot) != point && pointAt(slot) != Dimension.ABSENT) {
                slot = (slot + 1) & mask;
            }
            buckets.set(slot, bucket);
            return points.getAndSet(slot, point ^ Dimension.ABSENT) == 0;
        }
    }

    private static final int LEAST_CAPACITY = 8;

    private volatile Slots slots = new Slots(LEAST_CAPACITY);
    private int taken;
    private int variety;

    PointTable(Dimension dimension) {
        super(dimension);
    }

    @Override
    void match(Probe probe) {
        Slots current = slots;
        if (dimension.reading().isMultiple()) {
            probe.readEach(dimension, point -> {
                Bucket bucket = current.get(point);
                if (bucket != null && probe.isNew(bucket)) {
                    bucket.match(probe);
                }
            });
            return;
        }
        Bucket bucket = current.get(probe.read(dimension));
        if (bucket != null) {
            bucket.match(probe);
        }
    }

    @Override
    void add(Term term, int depth) {
        long point = term.key(depth).low();
        Bucket bucket = slots.get(point);
        variety += bucket == null ? 1 : 0;
        put(point, Objects.requireNonNullElse(bucket, Rows.EMPTY).add(term, depth + 1));
    }

    @Override
    void remove(Term term, int depth) {
        long point = term.key(depth).low();
        Bucket left = requireNonNull(slots.get(point)).remove(term, depth + 1);
        variety -= left.size() == 0 ? 1 : 0;
        put(point, left.size() == 0 ? null : left);
    }

    private void put(long point, @Nullable Bucket bucket) {
        Slots old = slots;
        taken += old.put(point, bucket) ? 1 : 0;
        int capacity = old.buckets.length();
        if (taken > capacity / 2 || (capacity > LEAST_CAPACITY && variety < capacity / 16)) {
            Slots fresh = new Slots(Math.max(LEAST_CAPACITY, Integer.highestOneBit(3 * variety) * 2));
            for (int slot = 0; slot < capacity; slot++) {
                Bucket kept = old.buckets.get(slot);
                if (kept != null) {
                    fresh.put(old.pointAt(slot), kept);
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
        Bucket bucket = slots.get(key.low());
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
