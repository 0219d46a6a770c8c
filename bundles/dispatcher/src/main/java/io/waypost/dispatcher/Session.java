package io.waypost.dispatcher;

import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.access.Principal;
import io.waypost.message.Message;
import org.osgi.annotation.versioning.ProviderType;

/** One client that has logged in, over a socket or from inside the container. Any thread may call it. */
@ProviderType
public interface Session {

    /** What the hub calls this connection. No other has the same while the hub runs. */
    String address();

    /** The name that the client chose. */
    String name();

    Principal principal();

    /** What the client may do now. A change of rules replaces the object. */
    Permissions permissions();

    boolean isOpen();

    /** Takes a hold on the client's inbox of that number, to be given back with {@link Inbox#release}. */
    Inbox openInbox(int id);

    /** Sends the client a named message that it did not ask for. */
    void notice(String name, Message message);

    /** Tells the client why, and ends the session. */
    void disconnect(WaypostException reason);

    /** The name, user and address, safe to log. */
    @Override
    String toString();
}
