package io.waypost.dispatcher.access;

import io.waypost.dispatcher.Session;
import org.osgi.annotation.versioning.ProviderType;

/** A login that an extension has issued. Any thread may call it. */
@ProviderType
public interface Credential extends AutoCloseable {

    String user();

    String password();

    /** Whether that session logged in with this credential. */
    boolean opened(Session session);

    /** Revokes it, which also ends its sessions. */
    @Override
    void close();
}
