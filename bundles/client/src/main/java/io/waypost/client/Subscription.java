package io.waypost.client;

import org.osgi.annotation.versioning.ProviderType;

/** One pattern that a listener is subscribed to. */
@ProviderType
public interface Subscription extends AutoCloseable {

    String pattern();

    /** Unsubscribes. The listener starts on no more of its messages, even those that are queued. */
    @Override
    void close();
}
