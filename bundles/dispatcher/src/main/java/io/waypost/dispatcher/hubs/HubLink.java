package io.waypost.dispatcher.hubs;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.access.Principal;
import org.osgi.annotation.versioning.ProviderType;

/** A connection to a neighbouring hub, whichever of the two has dialled. Any thread may call it, and no call blocks. */
@ProviderType
public interface HubLink {

    /** Hears what the neighbour says. A {@link WaypostException} ends the link. */
    @ProviderType
    interface Listener {

        /** Shows the payload of an OVERLAY frame where it lies, on the reading thread. */
        void received(ByteReader frame);

        void endOfRead();

        /** Called once, on any thread. */
        void ended(WaypostException reason);
    }

    /** How much longer a link's frames may be than a client's. */
    int EXTRA_BYTES = 512 * 1024;

    /** The neighbour's name. */
    String hub();

    /** Whom the rules take the neighbour for. */
    Principal principal();

    /** What the neighbour may do now. A change of rules replaces the object. */
    Permissions permissions();

    /** Where it is, for people to read. */
    String origin();

    boolean hasRoom();

    /** Queues a frame that is in two parts. It calls nothing of the overlay's. */
    void send(ByteWriter head, byte[] rest, int from, int to);

    void flush();

    /** Tells the neighbour why, after what is queued. */
    void disconnect(WaypostException reason);
}
