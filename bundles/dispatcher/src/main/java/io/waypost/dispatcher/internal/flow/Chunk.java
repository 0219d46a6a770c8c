package io.waypost.dispatcher.internal.flow;

import io.waypost.bytes.ByteWriter;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A link in an outbox: either a pooled array that the outbox fills, or its place in bytes that several share. */
final class Chunk {

    /**
     * A fan-out writes to too many outboxes for the processor to prefetch, and leaving an outbox's lock waits for each cache
     * miss. Touching this much ahead makes a dozen small messages share one such wait.
     */
    private static final int WARM_BYTES = 2048;

    private static final int CACHE_LINE = 64;

    final byte[] bytes;
    final ByteBuffer view;
    final @Nullable SharedBytes shared;
    int start;
    int end;
    private int warmEnd;

    @Nullable
    Chunk next;

    Chunk(byte[] bytes, @Nullable SharedBytes shared) {
        this.bytes = bytes;
        this.view = ByteBuffer.wrap(bytes);
        this.shared = shared;
    }

    int room() {
        return shared == null ? bytes.length - end : 0;
    }

    void append(ByteWriter header, byte[] source, int from, int to) {
        System.arraycopy(header.array(), 0, bytes, end, header.size());
        end += header.size();
        append(source, from, to - from);
    }

    void append(byte[] source, int from, int length) {
        System.arraycopy(source, from, bytes, end, length);
        end += length;
        if (end > warmEnd && bytes.length == Memory.LARGE_CHUNK && length < WARM_BYTES) {
            warmEnd = Math.min(bytes.length, end + WARM_BYTES);
            for (int i = end; i < warmEnd; i += CACHE_LINE) {
                bytes[i] = 0;
            }
        }
    }

    void reset() {
        warmEnd = 0;
        start = 0;
        end = 0;
        next = null;
    }
}
