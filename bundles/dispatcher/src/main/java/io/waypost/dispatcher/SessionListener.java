package io.waypost.dispatcher;

import io.waypost.WaypostException;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Sees clients come and go. Called off the I/O threads, one event at a time and in order, so a slow listener delays only
 * itself. What it throws is logged. A call that outlasts the handler time-out is interrupted, and the next event goes
 * ahead.
 */
@ConsumerType
public interface SessionListener {

    /** Not called for those that were there before the listener, which {@link Sessions#all} lists. */
    default void opened(Session session) {}

    default void permissionsChanged(Session session) {}

    default void closed(Session session, WaypostException reason) {}
}
