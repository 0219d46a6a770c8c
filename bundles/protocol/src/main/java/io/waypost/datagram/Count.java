package io.waypost.datagram;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;

/** How much has gone in datagrams in one direction, since the connection began. */
record Count(long datagrams, long messages, long bytes) {

    static final Count ZERO = new Count(0, 0, 0);

    static Count read(ByteReader in) {
        return new Count(in.readLong(), in.readLong(), in.readLong());
    }

    ByteWriter writeTo(ByteWriter out) {
        return out.writeLong(datagrams).writeLong(messages).writeLong(bytes);
    }

    Count plus(int moreMessages, int moreBytes) {
        return new Count(datagrams + 1, messages + moreMessages, bytes + moreBytes);
    }
}
