package io.waypost.client;

import org.osgi.annotation.versioning.ProviderType;

/** A client's readiness to take addressed messages. */
@ProviderType
public interface Listening extends AutoCloseable {

    /** Stops. The listener starts on no more letters: requests that are queued are declined, and the rest logged as lost. */
    @Override
    void close();
}
