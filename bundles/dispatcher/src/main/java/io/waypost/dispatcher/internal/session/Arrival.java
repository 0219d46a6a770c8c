package io.waypost.dispatcher.internal.session;

import io.waypost.dispatcher.access.Principal;
import io.waypost.wire.Identity;

/**
 * Who has come in on a line, and how.
 *
 * @param proof names this connection, if its client comes back on another
 */
record Arrival(
        Line line, Identity identity, String proof, Principal principal, Entrance entrance, int heartbeatSeconds) {}
