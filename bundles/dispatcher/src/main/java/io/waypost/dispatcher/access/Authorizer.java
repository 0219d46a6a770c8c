package io.waypost.dispatcher.access;

import io.waypost.WaypostException;
import org.osgi.annotation.versioning.ConsumerType;

/** Says what a principal may do. While there is none, the hub lets nothing pass. */
@ConsumerType
public interface Authorizer {

    /**
     * Returns the principal's permissions as they are now.
     *
     * @throws WaypostException if the login no longer holds, which ends its session
     */
    Permissions permissionsOf(Principal principal);

    /** Returns a principal that holds no secret, and that {@link #permissionsOf} knows for as long as the user exists. */
    default Principal lasting(Principal principal) {
        return principal;
    }

    /** Whether the user has an account. One without may still be able to log in. Called on I/O threads. */
    default boolean hasAccount(String user) {
        return false;
    }

    /** The listener is run whenever an earlier answer may have changed. */
    void addChangeListener(Runnable listener);

    void removeChangeListener(Runnable listener);
}
