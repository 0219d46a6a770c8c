package io.waypost.overlay.internal.mesh;

import io.waypost.bytes.ByteWriter;
import io.waypost.wire.Frames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an OVERLAY frame is, which is its first byte. */
enum Kind {

    /** The first from each neighbour, the dialler first: {@code version:varint epoch:i64 cost:varint maxMessageBytes:varint { advert }}. */
    HELLO(1),
    /** {@code { advert }}. */
    ROUTES(2),
    /** The operator has removed the link, so its dialler must forget it. */
    BYE(3),

    /** The rest are {@link Packet}s. This one holds clients' frames. */
    DATA(4),
    /** It holds {@link StateFrames}. */
    STATE(5),
    /** It begins a stream: {@code dropped:i64}, the stream in the other direction that its sender has given up. */
    OPEN(6),
    /** It asks for an ACK. */
    PROBE(7),
    /** {@code granted:i64 previousStream:i64 previousPosition:i64}, with what has been received as its position. */
    ACK(8),
    /** Its sender knows nothing of that stream. */
    RESET(9);

    private static final List<Kind> ALL = List.of(values());

    final int number;

    Kind(int number) {
        this.number = number;
    }

    /** Returns null for one that a later version has added. */
    static @Nullable Kind of(int number) {
        return number >= 1 && number <= ALL.size() ? ALL.get(number - 1) : null;
    }

    /** Starts a frame, whose length {@link #end} sets. */
    ByteWriter begin() {
        ByteWriter head = new ByteWriter(128);
        Frames.begin(head, Frames.OVERLAY);
        return head.writeByte(number);
    }

    static ByteWriter end(ByteWriter head, int bodyBytes) {
        head.setInt(0, head.size() - Frames.LENGTH_BYTES + bodyBytes);
        return head;
    }
}
