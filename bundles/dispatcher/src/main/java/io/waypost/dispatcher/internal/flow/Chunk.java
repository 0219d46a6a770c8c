package io.waypost.dispatcher.internal.flow;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A link in an outbox: either a pooled array that the outbox fills, or its place in bytes that several share. */
final class Chunk {

    final byte[] bytes;
    final ByteBuffer view;
    final @Nullable SharedBytes shared;
    int start;
    int end;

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

    void reset() {
        start = 0;
        end = 0;
        next = null;
    }
}
