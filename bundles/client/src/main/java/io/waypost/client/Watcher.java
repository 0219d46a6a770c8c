package io.waypost.client;

import io.waypost.peer.PeerInfo;
import io.waypost.peer.PresenceChange;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** Hears who is present, and then every join and leave. It has a queue of its own, like a {@link Listener}. */
@ConsumerType
@FunctionalInterface
public interface Watcher {

    /** Called first, and again after each gap, when it replaces all that was known. The changes go on from here. */
    default void onPresent(List<PeerInfo> peers) throws Exception {}

    /** Changes, in order. Those that were held back, or that came in a flurry, are together. */
    void onChanges(List<PresenceChange> changes) throws Exception;

    /** Changes may be missing here, as after a lost connection. */
    default void onGap(Gap gap) throws Exception {}
}
