package io.waypost.client;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import org.osgi.annotation.versioning.ConsumerType;

/** Hears what happens to a client's connection. Called in order, on a thread that may block. */
@ConsumerType
public interface Observer {

    /** The connection is lost, and the client is trying for another. */
    default void disconnected(WaypostException cause) {}

    default void reconnected() {}

    /** The hub refused a message that asked for no confirmation, or some may have been lost with a connection. */
    default void sendFailed(WaypostException cause) {}

    /** An addressed message that asked for no confirmation has come back. By default that counts as a failed send. */
    default void undeliverable(String to, Message original, WaypostException cause) {
        sendFailed(cause);
    }

    /** This client has been linked with another, by either of them or by an extension. */
    default void linked(PeerInfo peer) {}

    /** A link has ended, because one of the two ended it or has gone. */
    default void unlinked(PeerInfo peer, String reason) {}

    /** The client has stopped for good: it was closed, its login no longer holds, or the hub threw it out. */
    default void closed(WaypostException cause) {}
}
