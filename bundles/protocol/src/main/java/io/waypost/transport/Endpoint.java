package io.waypost.transport;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The protocol's end of a {@link Connection}. The transport pulls bytes from it as fast as the other side takes them, so
 * the endpoint's own queue is the only one. No method may block. Receiving and sending each happen on one thread at a
 * time, though the two may overlap.
 */
@ConsumerType
public interface Endpoint {

    /** The array is the transport's, and is overwritten after the call. */
    void received(byte[] bytes, int from, int to);

    /** The most bytes that the next read should take. */
    default int appetite() {
        return Integer.MAX_VALUE;
    }

    /** Puts views of the next bytes to send into the array, backed by arrays, and returns how many it put. */
    int outgoing(ByteBuffer[] views);

    /** Says that this many of the bytes last shown are sent, and need not be kept. */
    void sent(int length);

    /** The last call; the cause is null after an orderly close by either side. */
    void closed(@Nullable Throwable cause);
}
