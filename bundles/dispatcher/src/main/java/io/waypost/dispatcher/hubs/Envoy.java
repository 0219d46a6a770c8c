package io.waypost.dispatcher.hubs;

import io.waypost.peer.PresenceChange;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Stands for another hub in this one. It is a session whose requests are those of that hub's clients, so they meet the same
 * handlers, hooks and back-pressure as everyone's. No rule restricts it, since the links on the way have applied theirs.
 * Any thread may call it, but only one at a time may feed it.
 */
@ProviderType
public interface Envoy {

    /** Says which hubs the frames that follow have passed, between their origin and this one. */
    void via(List<String> hubs);

    /** Feeds it whole frames. */
    void take(byte[] frames, int from, int to);

    /** Sends on what the frames have led to. It counts as feeding. */
    void flush();

    /** Whether it can take nothing just now. */
    boolean isPaused();

    /** Whether its hub may send more. {@link Channel#credited} says when that may have changed. */
    boolean hasCredit();

    /** Says that its channel's backlog has shrunk. */
    void drained();

    /** Fails every request that awaits an answer from its hub. */
    void failRequests(String reason);

    /** Tells watchers of a client of its hub, which goes by the names that it has there. */
    void report(PresenceChange change);

    /** It ends by itself if it is fed a malformed frame. */
    boolean isOpen();

    void close();
}
