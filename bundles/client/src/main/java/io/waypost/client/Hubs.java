package io.waypost.client;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import java.net.InetSocketAddress;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that gives a bundle more clients than its plain {@link Hub}. Any that are still open close when the bundle
 * lets go of it. Any thread may call it.
 */
@ProviderType
public interface Hubs {

    /**
     * Someone whom a bundle serves by a protocol of its own.
     *
     * @param protocol a word for it, which is shown with the address
     */
    record Guest(
            String name, Message attributes, String user, String password, String protocol, InetSocketAddress remote) {

        @Override
        public String toString() {
            return user;
        }
    }

    /** Opens a client that acts as the bundle, under another name. */
    Hub connect(String name, Message attributes);

    /**
     * Logs a guest in, and opens a client that acts as that user: under its rules, in presence and in the status, like one
     * that had dialled in. It blocks while the password is checked.
     *
     * @throws WaypostException if the hub refuses
     */
    Hub connect(Guest guest);
}
