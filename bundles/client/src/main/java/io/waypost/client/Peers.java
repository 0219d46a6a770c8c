package io.waypost.client;

import io.waypost.peer.PeerInfo;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The other clients of the hub, as far as the rules let this one list them. Any thread may call it. */
@ProviderType
public interface Peers {

    /** Oldest first. */
    List<PeerInfo> list();

    /** Those with this name, or the one with this address. */
    List<PeerInfo> list(String nameOrAddress);

    /** Returns once the hub has the watch. It is restored after a lost connection. */
    Watch watch(Watcher watcher);

    /** Those that this client is linked with now. */
    List<PeerInfo> linked();
}
