package io.waypost.queue.internal.engine;

import io.waypost.queued.QueueFrames;

/**
 * One thing that a consumer says.
 *
 * @param verb one of those in {@link QueueFrames}
 * @param number of the delivery, or for FLOW of the last that the consumer has begun
 * @param offset of the message, or for FLOW the new limit
 * @param millis the pause of RELEASE, or the time of EXTEND
 */
public record Settlement(int inbox, int verb, long number, long offset, long millis, String reason) {}
