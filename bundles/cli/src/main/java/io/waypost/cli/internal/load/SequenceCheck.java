package io.waypost.cli.internal.load;

import io.waypost.ErrorCode;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes numbered bodies, and checks that one subscriber gets each of them once, whole and in order. */
final class SequenceCheck implements Consumer<ByteBuffer> {

    private final int size;
    private final AtomicLong received = new AtomicLong();
    private volatile @Nullable String fault;

    SequenceCheck(int size) {
        this.size = size;
    }

    /** The number stands at the start and, where there is room, again at the end. */
    static byte[] body(int size, long number) {
        return ByteBuffer.allocate(size)
                .putLong(size - Long.BYTES, number)
                .putLong(0, number)
                .array();
    }

    @Override
    public void accept(ByteBuffer body) {
        long expected = received.getPlain();
        boolean right = body.remaining() == size
                && body.getLong(0) == expected
                && (size < 2 * Long.BYTES || body.getLong(size - Long.BYTES) == expected);
        if (!right && fault == null) {
            fault = "Message %d was lost, damaged or out of order.".formatted(expected);
        }
        received.setRelease(expected + 1);
    }

    /** Fails if any message so far was wrong. */
    long received() {
        long count = received.get();
        String found = fault;
        if (found != null) {
            throw ErrorCode.FAILED.because(found);
        }
        return count;
    }
}
