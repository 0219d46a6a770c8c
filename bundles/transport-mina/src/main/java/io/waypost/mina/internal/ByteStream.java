package io.waypost.mina.internal;

import io.waypost.transport.Endpoint;
import java.io.IOException;
import java.nio.ByteBuffer;

/** How a connection's bytes pass between its socket and its endpoint. */
interface ByteStream {

    /** The outcome of one write. */
    enum Written {
        /** There was nothing to write. */
        NOTHING,
        /** The socket took all that it was offered. */
        ALL,
        /** The socket is full. */
        PART
    }

    /** Reads once, on the connection's I/O thread. Returns false at the end of the stream. */
    boolean read(Endpoint endpoint) throws IOException;

    /** Writes once, under the connection's write lock. */
    Written write(Endpoint endpoint, ByteBuffer[] views) throws IOException;
}
