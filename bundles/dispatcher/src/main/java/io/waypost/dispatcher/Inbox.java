package io.waypost.dispatcher;

import org.osgi.annotation.versioning.ProviderType;

/** The queue of one of a client's listeners. The hub slows or sheds each inbox apart from the client's others. */
@ProviderType
public interface Inbox {

    Session session();

    /** Sorts inboxes so that those of one session are together. */
    long order();

    /** Whether what is delivered to it just now is skipped, because its listener is too slow. */
    boolean isShed();

    void release();
}
