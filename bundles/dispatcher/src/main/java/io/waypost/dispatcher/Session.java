package io.waypost.dispatcher;

import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.access.Principal;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.peer.PeerInfo;
import org.osgi.annotation.versioning.ProviderType;

/** One client that has logged in, over a socket or from inside the container. Any thread may call it. */
@ProviderType
public interface Session {

    /** What the hub calls this connection. No other ever has the same. */
    String address();

    /** The name that the client chose, or {@code USER/name} while no rule lets its user have that name. */
    String name();

    /** What the client says of itself. */
    Message attributes();

    Principal principal();

    /** What the hub stamps on this client's messages. */
    Sender sender();

    /** What the client may do now. A change of rules replaces the object. */
    Permissions permissions();

    boolean isOpen();

    /** Whether a gateway makes its frames, and so may keep things for it under names that start with {@code $}. */
    boolean isTranslated();

    /** This client as that one would find it listed. */
    PeerInfo seenBy(Session viewer);

    /**
     * Sends the client an addressed message from the hub itself. It never waits; to be slowed by a slow receiver, or to
     * get an answer, use a {@code Hub}.
     *
     * @throws WaypostException if the client has gone, is not listening or has no room, or the message is over a limit
     */
    void send(Message message);

    /** Takes a hold on the client's inbox of that number, to be given back with {@link Inbox#release}. */
    Inbox openInbox(int id);

    Outlet outlet();

    /** Sends a NOTICE frame, which is for the client's library and not for its listeners. */
    void notice(String name, Message message);

    /** Tells the client why, and ends the session. It comes back unless the code is DENIED or LOGIN_FAILED. */
    void disconnect(WaypostException reason);

    /** The name, user and address, safe to log. */
    @Override
    String toString();
}
