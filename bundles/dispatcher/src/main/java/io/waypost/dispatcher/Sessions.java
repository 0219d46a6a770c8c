package io.waypost.dispatcher;

import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Credential;
import java.util.List;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service by which an extension acts on clients. No rule restricts it. When a bundle lets go of it, that bundle's holds
 * and credentials end. Any thread may call it, and no call blocks.
 */
@ProviderType
public interface Sessions {

    /** Presence reports that are being kept back. */
    interface Hold extends AutoCloseable {

        /** Sends them, together. */
        @Override
        void close();
    }

    /** Oldest first. */
    List<Session> all();

    /** The clients with that name, or the one with that address. */
    List<Session> find(String nameOrAddress);

    /**
     * Lets two clients message each other by address, and tells both.
     *
     * @throws WaypostException if either has gone
     */
    void link(Session one, Session other);

    void unlink(Session one, Session other);

    /** Keeps back every presence report. A hold that has gathered 10,000 sends them and goes on. */
    Hold holdPresence();

    /** Keeps back only the reports about this user's new clients. */
    Hold holdPresence(String user);

    /**
     * Makes a login that lasts until it is closed or the hub stops.
     *
     * @param user {@code KIND:NAME}, such as {@code stage:printer}, which no account can be. It may go by {@code NAME} and
     *     the names below that
     */
    Credential issue(String user, Set<String> roles);
}
