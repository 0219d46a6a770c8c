package io.waypost.client;

import org.osgi.annotation.versioning.ProviderType;

/** A consumer of a queue or mailbox. Any thread may call it, its listener included. */
@ProviderType
public interface QueueConsumer extends AutoCloseable {

    /** Gives the listener up to 5 s to finish its message, and hands back the others. Its group stays, and gathers more. */
    @Override
    void close();

    /** Closes it, and {@linkplain MessageQueue#deleteGroup deletes its group}. */
    void remove();
}
