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
 * producer = base:i64  bits        bit 2n is set if put base + n was confirmed, and the next if that was for its key
 * </pre>
 */
final class Producer {

    enum Outcome {
        NEW,
        STORED,
        KEY_SEEN
    }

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
    Outcome outcomeOf(long sequence) {
        long bit = 2 * (sequence - base);
        if (bit >= stored.length()) {
            return Outcome.NEW;
        }
        if (bit >= 0 && stored.get((int) bit)) {
            return stored.get((int) bit + 1) ? Outcome.KEY_SEEN : Outcome.STORED;
        }
        throw ErrorCode.DISCONNECTED.because(
                "The hub refused this message, and the reason was lost with the connection. It has not been stored.");
    }

    /** The client has the answers to all below {@code oldestUnanswered}. */
    void add(long sequence, long oldestUnanswered, Outcome outcome) {
        if (oldestUnanswered - base > SLACK) {
            long first = 2 * (oldestUnanswered - base);
            stored = first < stored.length() ? stored.get((int) first, stored.length()) : new BitSet();
            base = oldestUnanswered;
        }
        int bit = (int) (2 * (sequence - base));
        stored.set(bit);
        stored.set(bit + 1, outcome == Outcome.KEY_SEEN);
    }
}
