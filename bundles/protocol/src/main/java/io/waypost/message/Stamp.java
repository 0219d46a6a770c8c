package io.waypost.message;

import java.time.Instant;

/**
 * What the hub adds to a message. No client can set it.
 *
 * @param time when the message arrived at the hub, to the millisecond
 */
public record Stamp(Sender sender, Instant time) {}
