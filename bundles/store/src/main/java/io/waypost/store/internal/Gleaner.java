package io.waypost.store.internal;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIteratorInterface;

/**
 * Reads all that an iterator can reach. An iterator stops at a bad block and does not say where that ends, so this probes
 * ever further from both edges of what is unread, and reads both ways from wherever it lands. For one thread.
 *
 * @param key shows the iterator's place, as {@code value} does, since RocksDB's two iterators share no method for that
 */
record Gleaner(
        RocksIteratorInterface moves, Supplier<byte[]> key, Supplier<byte[]> value, Consumer<RocksDBException> faults) {

    /** The keys between two others. */
    @SuppressWarnings("ArrayRecordComponent") // Gaps are never compared.
    record Gap(byte[] after, byte[] before) {

        static final Gap EVERYTHING = new Gap(new byte[0], new byte[] {-1, -1});

        boolean holds(byte[] key) {
            return Arrays.compareUnsigned(after, key) < 0 && Arrays.compareUnsigned(key, before) < 0;
        }
    }

    /** Keys that agree in more bytes than this are reached from their neighbours. */
    private static final int PROBE_BITS = 256;

    /** Shows what it finds within that gap, in no order, and returns the parts that stay unread. */
    List<Gap> glean(Gap within, BiConsumer<byte[], byte[]> found) {
        List<Gap> unread = new ArrayList<>();
        Deque<Gap> gaps = new ArrayDeque<>(List.of(within));
        for (Gap gap = gaps.poll(); gap != null; gap = gaps.poll()) {
            moves.seek(Arrays.copyOf(gap.after, gap.after.length + 1));
            if (isSound() && !isIn(gap)) {
                continue;
            }
            if (isIn(gap) || land(gap)) {
                byte[] landing = key.get();
                byte[] last = read(gap, moves::next, found);
                if (!isSound()) {
                    gaps.add(new Gap(last, gap.before));
                }
                moves.seek(landing);
                byte[] first = read(gap, moves::prev, found);
                if (!isSound()) {
                    gaps.add(new Gap(gap.after, first));
                }
            } else {
                unread.add(gap);
            }
        }
        return unread;
    }

    private boolean isIn(Gap gap) {
        return moves.isValid() && gap.holds(key.get());
    }

    private boolean isSound() {
        try {
            moves.status();
            return true;
        } catch (RocksDBException e) {
            faults.accept(e);
            return false;
        }
    }

    /** Starts within the gap, and returns the last key that it has read. */
    private byte[] read(Gap gap, Runnable step, BiConsumer<byte[], byte[]> found) {
        byte[] last = key.get();
        for (; isIn(gap); step.run()) {
            last = key.get();
            found.accept(last, value.get());
        }
        return last;
    }

    /** It halves its way to where the bad keys end, and then leaps inward from both edges. */
    private boolean land(Gap gap) {
        BigInteger low = numberOf(gap.after);
        BigInteger high = numberOf(gap.before);
        for (BigInteger bad = low; high.subtract(bad).bitLength() > 1; ) {
            BigInteger middle = bad.add(high).shiftRight(1);
            if (probe(middle, gap)) {
                return true;
            } else if (isSound()) {
                high = middle;
            } else {
                bad = middle;
            }
        }
        for (BigInteger leap = BigInteger.ONE; low.add(leap).compareTo(high) < 0; leap = leap.shiftLeft(1)) {
            if (probe(low.add(leap), gap) || probe(high.subtract(leap), gap)) {
                return true;
            }
        }
        return false;
    }

    private boolean probe(BigInteger place, Gap gap) {
        byte[] marked = place.setBit(PROBE_BITS).toByteArray();
        moves.seek(Arrays.copyOfRange(marked, 1, marked.length));
        return isIn(gap);
    }

    private static BigInteger numberOf(byte[] key) {
        return new BigInteger(1, Arrays.copyOf(key, PROBE_BITS / Byte.SIZE));
    }
}
