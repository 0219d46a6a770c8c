package io.waypost.dispatcher.gateway;

import io.waypost.WaypostException;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Principal;
import io.waypost.wire.Identity;
import java.nio.ByteBuffer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The hub's end of a client that a gateway translates for. It takes and gives the frames of docs/protocol.md, but has no
 * heartbeats, and pauses the reading for want of credit. Any thread may call it, except where it says otherwise.
 */
@ProviderType
public interface Visit {

    /** Frames from the hub, for one thread at a time. See {@link Endpoint}. */
    @ProviderType
    interface Source {

        int outgoing(ByteBuffer[] views);

        /** This may flush other connections, so hold no lock. */
        void sent(int length);
    }

    /** It is answered with WELCOME, or the visit ends. */
    void login(Identity identity);

    /** For after WELCOME. */
    Session session();

    /** Who that is, in a form that may be stored. */
    Principal lastingPrincipal();

    /** Takes whole frames, on one thread at a time. This may flush other connections. */
    void request(byte[] frames, int from, int to);

    /** Answers and notices. They overtake deliveries, so a client that has no room for those is still answered. */
    Source answers();

    Source deliveries();

    /** About how many bytes of frames wait to be taken. */
    long backlog();

    /** Says how large the client's unfinished packet is, or 0, and how much has come. Reading pauses until the budget has room. */
    void expect(int bytes, int arrived);

    /** Sets so much of the hub's budget aside, in place of what was before. Returns false if there is no room just now. */
    boolean reserve(int bytes);

    /** Ends the session. Presence shows the reason. */
    void leave(WaypostException reason);

    /** The last call, which must not overlap the taking of frames. */
    void release();
}
