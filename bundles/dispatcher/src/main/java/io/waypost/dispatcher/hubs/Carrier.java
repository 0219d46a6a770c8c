package io.waypost.dispatcher.hubs;

import io.waypost.peer.PresenceChange;
import org.osgi.annotation.versioning.ProviderType;

/** The overlay, as the dispatcher sees it. Any thread may call it, and no call blocks. */
@ProviderType
public interface Carrier {

    /** Takes a link that another hub has dialled. That hub speaks first, so nothing may be sent yet. */
    HubLink.Listener accept(HubLink link);

    /** Hears of a client of this hub. It is called under a lock, and must call nothing of the dispatcher's. */
    void report(PresenceChange change);
}
