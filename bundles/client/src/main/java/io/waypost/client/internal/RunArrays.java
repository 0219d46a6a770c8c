package io.waypost.client.internal;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The arrays in which long runs of small messages wait for their listeners. Those are copied out again one by one, so a new array for each run
 * would double what a busy subscriber allocates, and be cold in the cache. Any thread may call it.
 */
final class RunArrays {
    static final int BYTES = 64 * 1024;
    private static final int KEPT = 32;

    private final Deque<byte[]> spare = new ArrayDeque<>();

    synchronized byte[] borrow() {
        return spare.isEmpty() ? new byte[BYTES] : spare.pop();
    }

    synchronized void giveBack(byte[] array) {
        if (spare.size() < KEPT) {
            spare.push(array);
        }
    }
}
