package io.waypost.dispatcher;

import io.waypost.bytes.ByteWriter;
import org.osgi.annotation.versioning.ProviderType;

/** How a {@link FrameHandler} writes to a client from a thread of its own, many frames at a time. Any thread may call it. */
@ProviderType
public interface Outlet {

    /** Nothing slows a handler, so it asks before it adds what the client has not requested. */
    boolean hasRoom();

    /** Queues whole frames, which count as that many messages sent. */
    void add(ByteWriter frames, int messages);

    void flush();
}
