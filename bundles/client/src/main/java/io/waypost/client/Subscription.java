package io.waypost.client;

import io.waypost.filter.Filter;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/** One pattern and filter that a listener is subscribed to. */
@ProviderType
public interface Subscription extends AutoCloseable {

    String pattern();

    /** {@link Filter#everything} if it has none. For a sequence, it matches what any step does. */
    Filter filter();

    /**
     * Has the hub skip and count what this would get, from the time that it returns. The subscription stays registered, and
     * stays suspended across connections.
     */
    void suspend();

    /** Ends a suspension, and returns how many messages the hub skipped, since the last {@link Gap} if there was one. */
    long resume();

    /**
     * Has the hub send the listener the retained messages that this matches, and completes with their number once they are on
     * their way. None comes after a newer message of its topic.
     */
    CompletableFuture<Integer> recall();

    /** Unsubscribes. The listener starts on no more of its messages, even those that are queued. */
    @Override
    void close();
}
