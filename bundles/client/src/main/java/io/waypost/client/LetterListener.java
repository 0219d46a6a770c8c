package io.waypost.client;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Gets the messages that are addressed to a client, one at a time and in each sender's order. It has a queue of its own,
 * like a {@link Listener}. What it throws is logged, and declines a request that has no answer yet.
 */
@ConsumerType
@FunctionalInterface
public interface LetterListener {

    void onLetter(Letter letter) throws Exception;

    /** Called at the place in the stream where messages may be missing. The gap is also logged. */
    default void onGap(Gap gap) throws Exception {}
}
