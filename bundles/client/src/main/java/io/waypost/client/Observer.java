package io.waypost.client;

import io.waypost.WaypostException;
import org.osgi.annotation.versioning.ConsumerType;

/** Hears what happens to a client's connection. Called in order, on a thread that may block. */
@ConsumerType
public interface Observer {

    /** The connection is lost, and the client is trying for another. */
    default void disconnected(WaypostException cause) {}

    default void reconnected() {}

    /** The hub refused a publication that asked for no confirmation, or some may have been lost with a connection. */
    default void sendFailed(WaypostException cause) {}

    /** The client has stopped for good: it was closed, its login no longer holds, or the hub threw it out. */
    default void closed(WaypostException cause) {}
}
