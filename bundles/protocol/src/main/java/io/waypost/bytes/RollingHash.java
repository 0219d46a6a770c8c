package io.waypost.bytes;

import java.util.SplittableRandom;

/**
 * A polynomial hash of bytes, which can be extended at its end and slid along a text. Its multiplier differs in each
 * process, which makes collisions hard to prepare. They cost time, and never a wrong result.
 */
public final class RollingHash {

    private static final long MULTIPLIER = (new SplittableRandom().nextLong() & ~7L) | 5;

    private RollingHash() {}

    public static long of(byte[] bytes, int from, int to) {
        return extend(0, bytes, from, to);
    }

    public static long extend(long hash, byte[] bytes, int from, int to) {
        long extended = hash;
        for (int i = from; i < to; i++) {
            extended = extend(extended, bytes[i]);
        }
        return extended;
    }

    public static long extend(long hash, byte next) {
        return hash * MULTIPLIER + digit(next);
    }

    /** What {@link #slide} needs for a window of that length. */
    public static long weight(int length) {
        long weight = 1;
        for (int i = 0; i < length; i++) {
            weight *= MULTIPLIER;
        }
        return weight;
    }

    /** Moves a window on by one byte. */
    public static long slide(long hash, long weight, byte leaving, byte entering) {
        return hash * MULTIPLIER + (digit(entering) - weight * digit(leaving));
    }

    /** Never zero, so that leading zero bytes count. */
    private static int digit(byte value) {
        return value + 256;
    }

    /** Shortens any number to one whose every bit is fit to index a table. */
    public static int spread(long hash) {
        long mixed = (hash ^ hash >>> 32) * MULTIPLIER;
        return (int) (((mixed ^ mixed >>> 29) * 0x9E3779B97F4A7C15L) >>> 32);
    }
}
