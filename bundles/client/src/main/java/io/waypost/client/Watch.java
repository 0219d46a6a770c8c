package io.waypost.client;

import org.osgi.annotation.versioning.ProviderType;

/** A running presence watch. Each call returns once the hub has done it. */
@ProviderType
public interface Watch extends AutoCloseable {

    /** Has the hub keep changes back, up to 10,000 at a time. */
    void suspend();

    /** Has the hub send what it kept back, together, and go on. */
    void resume();

    @Override
    void close();
}
