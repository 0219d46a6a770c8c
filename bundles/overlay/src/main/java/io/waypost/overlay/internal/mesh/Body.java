package io.waypost.overlay.internal.mesh;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.wire.Frames;

/**
 * The frames in a packet, where they lie.
 *
 * @param flags {@link #MIXED} and {@link #PUBLICATIONS}
 * @param weight how far it moves a stream on: its length at its origin, whatever has been sifted out since
 */
@SuppressWarnings("ArrayRecordComponent") // Bodies are never compared.
record Body(byte[] bytes, int from, int to, int flags, int weight) {

    /** Not all its frames are for all its stops. Each run then follows a frame of type {@link #AUDIENCE}. */
    static final int MIXED = 1;

    static final int PUBLICATIONS = 2;

    /** The slots that the frames after it are for, as a little-endian set of bits. */
    static final int AUDIENCE = 0;

    static final Body EMPTY = of(new ByteWriter(0), 0, 0);

    static Body of(ByteWriter frames, int from, int flags) {
        return new Body(frames.array(), from, frames.size(), flags, frames.size() - from);
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    int size() {
        return to - from;
    }

    ByteReader reader() {
        return new ByteReader().wrap(bytes, from, to);
    }

    /** Sees one frame, whose type has been read. */
    interface Visitor {
        void frame(int type, int start, ByteReader payload);
    }

    void forEach(Visitor visitor) {
        ByteReader reader = new ByteReader();
        int at = from;
        while (at < to) {
            int start = at;
            int type = Frames.open(reader, bytes, start, to);
            at = reader.limit();
            visitor.frame(type, start, reader);
        }
    }
}
