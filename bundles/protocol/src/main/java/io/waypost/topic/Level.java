package io.waypost.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.bytes.ByteReader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A run of a topic's bytes as a map key. One that is stored never changes; one that probes is pointed anew each time. */
final class Level implements Comparable<Level> {

    private static final byte[] NOTHING = {};

    /** Odd, and with its bits evenly mixed. */
    private static final long GOLDEN = 0x9e3779b97f4a7c15L;

    private byte[] bytes = NOTHING;
    private int from;
    private int to;
    private int hash;

    static Level of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new Level().pointAt(bytes, 0, bytes.length);
    }

    @SuppressWarnings("ReferenceEquality") // See ByteReader.wrap.
    Level pointAt(byte[] array, int start, int end) {
        if (bytes != array) {
            bytes = array;
        }
        from = start;
        to = end;
        // A word at a time, since a sum of bytes is one long chain of multiplications. The last word overlaps the one
        // before.
        long sum = (long) end - start;
        if (end - start < Long.BYTES) {
            for (int i = start; i < end; i++) {
                sum = (sum << Byte.SIZE) | (array[i] & 0xff);
            }
        } else {
            for (int i = start; i < end; i += Long.BYTES) {
                sum = Long.rotateLeft(sum * GOLDEN, Integer.SIZE)
                        ^ ByteReader.longAt(array, Math.min(i, end - Long.BYTES));
            }
        }
        hash = (int) (((sum ^ (sum >>> Integer.SIZE)) * GOLDEN) >>> Integer.SIZE);
        return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Level level && Arrays.equals(bytes, from, to, level.bytes, level.from, level.to);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** Keeps look-ups logarithmic among names that were chosen to collide. */
    @Override
    public int compareTo(Level other) {
        return Arrays.compare(bytes, from, to, other.bytes, other.from, other.to);
    }
}
