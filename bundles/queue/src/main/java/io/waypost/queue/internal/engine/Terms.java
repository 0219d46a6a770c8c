package io.waypost.queue.internal.engine;

/**
 * What a consumer asks for.
 *
 * @param leaseMillis 0 for the queue's
 * @param after the number before that of its first delivery
 * @param limit the highest number that it may be sent for now
 */
public record Terms(String group, Selector selector, boolean ordered, long leaseMillis, long after, long limit) {}
