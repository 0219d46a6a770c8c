package io.waypost.client;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Gets the messages of its subscriptions, one at a time and in each sender's order. Each listener has a queue of its own,
 * so it may block. What it throws is logged, and it gets the next message.
 */
@ConsumerType
@FunctionalInterface
public interface Listener {

    void onDelivery(Delivery delivery) throws Exception;

    /** Called at the place in the stream where messages may be missing. The gap is also logged. */
    default void onGap(Gap gap) throws Exception {}
}
