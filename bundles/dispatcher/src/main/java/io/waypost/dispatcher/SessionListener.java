package io.waypost.dispatcher;

import org.osgi.annotation.versioning.ConsumerType;

/** Hears of changes to sessions. Called off the I/O threads. */
@ConsumerType
public interface SessionListener {

    default void permissionsChanged(Session session) {}

    default void closed(Session session) {}
}
