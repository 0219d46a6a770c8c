package io.waypost.siena.internal.index;

import java.util.Arrays;

/** Copies an array with one run of it replaced. */
final class Splice {

    private Splice() {}

    static long[] of(long[] old, int at, int removed, long... added) {
        long[] copy = Arrays.copyOf(old, old.length - removed + added.length);
        System.arraycopy(added, 0, copy, at, added.length);
        System.arraycopy(old, at + removed, copy, at + added.length, old.length - at - removed);
        return copy;
    }

    static <T> T[] of(T[] old, int at, int removed, T[] added) {
        T[] copy = Arrays.copyOf(old, old.length - removed + added.length);
        System.arraycopy(added, 0, copy, at, added.length);
        System.arraycopy(old, at + removed, copy, at + added.length, old.length - at - removed);
        return copy;
    }
}
