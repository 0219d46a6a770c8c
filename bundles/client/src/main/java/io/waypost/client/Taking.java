package io.waypost.client;

import io.waypost.filter.Filter;
import io.waypost.queued.Entry;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.annotation.versioning.ProviderType;

/** A way to take from a queue. Each option returns a new one, and leaves this as it is. Any thread may call it. */
@ProviderType
public interface Taking {

    /** A group is made by its first consumer, starts at the oldest message that is kept, and lasts until it is deleted. */
    Taking group(String name);

    /** Takes only the messages that match this and any earlier filter. The others are left to the group's other consumers. */
    Taking where(Filter filter);

    /** How long it may have a message, if not for as long as the queue says. */
    Taking lease(Duration time);

    /** Extends each lease for as long as the message is unsettled and the client is connected. */
    Taking keepAlive();

    /** One consumer of the group has messages at a time, and a retry holds up all that are behind it. */
    Taking ordered();

    /** Has at most so many unsettled. By default that is as many as the listener handles in 100 ms, from 1 to 2,048. */
    Taking inFlight(int count);

    /** Leaves settling to the listener, which may do it later from any thread, with at most so many unsettled. */
    Taking manual(int inFlight);

    /** Hands the listener no more than so many. */
    Taking atMost(long count);

    /** Returns once the hub has the consumer, which it asks for again after a lost connection. */
    QueueConsumer consume(JobListener listener);

    /** Waits up to so long for one message, which the caller must settle. With zero it takes only one that is there. */
    Optional<Job> take(Duration wait);

    /** Reads what is kept, oldest first, and then what is delayed. It changes nothing, and fetches as the stream goes. */
    Stream<Entry> browse();
}
