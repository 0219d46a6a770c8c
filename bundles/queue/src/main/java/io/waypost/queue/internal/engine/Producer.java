package io.waypost.queue.internal.engine;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import java.util.BitSet;

/**
 * Which of one client's latest puts have been stored, so that it can send again whatever it has no answer to. The highest
 * number alone would not do: one below it may have been refused.
 *
 * <pre>
 * producer = base:i64  bits        bit n is set if put base + n was stored
 * </pre>
 */
final class Producer {

    private static final int SLACK = 1024;

    private long base;
    private BitSet stored = new BitSet();

    Producer() {}

    Producer(ByteReader in) {
        base = in.readLong();
        stored = BitSet.valueOf(in.readRest());
    }

    byte[] encode() {
        return new ByteWriter().writeLong(base).write(stored.toByteArray()).toArray();
    }

    /** Fails for one that a later put has overtaken. */
    boolean hasStored(long sequence) {
        if (sequence >= base + stored.length()) {
            return false;
        }
        if (sequence >= base && stored.get((int) (sequence - base))) {
            return true;
        }
        throw ErrorCode.DISCONNECTED.because(
                "The hub refused this message, and the reason was lost with the connection. It has not been stored.");
    }

    /** The client has the answers to all below {@code oldestUnanswered}. */
    void add(long sequence, long oldestUnanswered) {
        if (oldestUnanswered - base > SLACK) {
            stored = oldestUnanswered - base < stored.length()
                    ? stored.get((int) (oldestUnanswered - base), stored.length())
                    : new BitSet();
            base = oldestUnanswered;
        }
        stored.set((int) (sequence - base));
    }
}
