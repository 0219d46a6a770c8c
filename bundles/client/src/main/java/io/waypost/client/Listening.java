package io.waypost.client;

import org.osgi.annotation.versioning.ProviderType;

/** A client's readiness to take addressed messages. */
@ProviderType
public interface Listening extends AutoCloseable {

    /** Returns once the hub takes no more for this client. The listener still gets those that it took before. */
    @Override
    void close();
}
