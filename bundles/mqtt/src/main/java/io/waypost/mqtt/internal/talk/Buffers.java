package io.waypost.mqtt.internal.talk;

import io.waypost.bytes.ByteWriter;
import java.util.ArrayDeque;
import java.util.Deque;

/** Lends the buffers that packets are translated into. The same few stay in the cache, and an idle connection holds none. */
final class Buffers {

    private static final int MOST_KEPT = 8;
    private static final int LARGEST_KEPT = 512 * 1024;

    private final Deque<ByteWriter> free = new ArrayDeque<>();

    /** Returns that buffer if it has anything in it, and else a lent one. */
    synchronized ByteWriter orLent(ByteWriter own) {
        return own.size() > 0 || free.isEmpty() ? own : free.removeLast();
    }

    /** Returns what is to take its place. */
    synchronized ByteWriter giveBack(ByteWriter used) {
        if (used.array().length == 0) {
            return used;
        }
        if (free.size() < MOST_KEPT && used.array().length <= LARGEST_KEPT) {
            free.add(used.clear());
        }
        return new ByteWriter(0);
    }
}
