package io.waypost.broker;

import io.waypost.WaypostException;
import io.waypost.broker.trace.Findings;
import io.waypost.broker.trace.Probe;
import io.waypost.dispatcher.Answerable;
import io.waypost.dispatcher.Request;
import io.waypost.queued.BoundTopics;
import io.waypost.topic.TopicName;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Stores the publications that queues are bound to. While there is none that is ready, the broker refuses those that
 * {@link BoundTopics} lists.
 */
@ProviderType
public interface Keeper {

    /** What is to become of one publication. */
    interface Claim {

        /** No queue wants it. */
        Claim NONE = (request, receivers) -> request.confirm(receivers);

        /** Finding out is too much work for an I/O thread. */
        Claim OFFLOAD = (request, receivers) -> {
            throw new IllegalStateException("This claim is not to be settled.");
        };

        /** Called once live subscribers have it, to answer the request now or later. */
        void settle(Answerable request, int receivers);
    }

    /** Whether it knows its bindings. */
    boolean isReady();

    /** What the bindings ask for, if it is ready. A change replaces the set. */
    Set<Want> wants();

    /** Called for each publication, on the reading thread unless the request is offloaded, before anyone gets it.
     *
     * @param bytes from {@code from} to {@code to} holds the topic, as sized text, and then the message
     * @throws WaypostException to refuse the publication
     */
    Claim claim(Request request, TopicName topic, byte[] bytes, int from, int to);

    /**
     * Adds what would become of a publication at each binding. It may block.
     *
     * @throws WaypostException if {@link #claim} would
     */
    void trace(Probe probe, Findings findings);
}
