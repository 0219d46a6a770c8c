package io.waypost.client;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** Gets the matches of its sequences, as a {@link Listener} gets messages. */
@ConsumerType
@FunctionalInterface
public interface SequenceListener {

    /** Takes one event for each step, in order. */
    void onMatch(List<Delivery> events) throws Exception;

    /** Called at the place in the stream where matches may be missing. The gap is also logged. */
    default void onGap(Gap gap) throws Exception {}
}
