package io.waypost.client;

import io.waypost.WaypostException;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A client's connection to a hub. Any thread may call it, listeners included. Calls fail with {@link WaypostException}.
 *
 * <p>It reconnects by itself and restores its subscriptions. What is sent meanwhile waits, in order; what listeners miss
 * is reported to them as a {@link Gap}.
 *
 * <p>In Karaf it is a service. Each bundle gets its own, which needs no login and closes when the bundle lets go of it.
 */
@ProviderType
public interface Hub extends AutoCloseable {

    /**
     * Sends a message to whoever is subscribed to the topic. It waits while a slow subscriber holds this client back. If
     * the hub refuses the message, that goes to the {@link Observer}s and is thrown by the next {@link #flush}.
     */
    void publish(String topic, Message message);

    /** Publishes a body alone, with one copy less. The array may be used again once this returns. */
    void publish(String topic, byte[] body);

    /** Like {@link #publish}, and completes with the number of clients that the hub queued the message for. */
    CompletableFuture<Integer> publishConfirmed(String topic, Message message);

    /**
     * Like {@link #publishConfirmed}, and has the hub keep the message on disk as its topic's latest, for those who
     * {@linkplain Subscription#recall recall} it later. {@link Message#EMPTY} clears the topic.
     */
    CompletableFuture<Integer> retain(String topic, Message message);

    /**
     * Returns once the hub has the subscription.
     *
     * @param pattern a topic, in which {@code +} stands for one level and a final {@code #} for any number
     */
    default Subscription subscribe(String pattern, Listener listener, SubscribeOption... options) {
        return subscribe(List.of(pattern), listener, options).getFirst();
    }

    /** Takes only the messages that match the filter. The hub sends no others. */
    default Subscription subscribe(String pattern, Filter filter, Listener listener, SubscribeOption... options) {
        return subscribe(List.of(pattern), List.of(filter), listener, options).getFirst();
    }

    /** Subscribes to all the patterns or none. The listener gets a message once, however many of them match. */
    default List<Subscription> subscribe(Collection<String> patterns, Listener listener, SubscribeOption... options) {
        return subscribe(patterns, List.of(Filter.everything()), listener, options);
    }

    /** Subscribes to the pattern under each filter, all or none, and far faster than one at a time. */
    default List<Subscription> subscribe(
            String pattern, Collection<Filter> filters, Listener listener, SubscribeOption... options) {
        return subscribe(List.of(pattern), filters, listener, options);
    }

    /** Subscribes to every pattern under every filter: two of each make four, and a call may make a million. */
    List<Subscription> subscribe(
            Collection<String> patterns, Collection<Filter> filters, Listener listener, SubscribeOption... options);

    /** Has the hub look for the sequence among the messages of the pattern, and deliver each match whole. */
    Subscription subscribe(String pattern, Sequence sequence, SequenceListener listener, SubscribeOption... options);

    /** Ends this client's subscriptions to exactly these patterns, whatever their filters, and returns how many there were. */
    int unsubscribe(String... patterns);

    /** Ends this client's subscriptions whose filters this one {@linkplain Filter#covers covers}, and returns how many. */
    default int unsubscribe(Filter covering) {
        return unsubscribe("#", covering);
    }

    /** Like {@link #unsubscribe(Filter)}, among those that take no topic outside this pattern. */
    int unsubscribe(String pattern, Filter covering);

    int unsubscribeAll();

    List<Subscription> subscriptions();

    /** A topic, or for subscribing a pattern, whose bodies are of one type. */
    default <T> TypedTopic<T> topic(String name, Serializer<T> serializer) {
        return new TypedTopic<>(this, name, serializer);
    }

    /** Another client, by its name or its address, to send to, ask or link with. */
    Peer peer(String nameOrAddress);

    /** Who else is connected. */
    Peers peers();

    /**
     * Takes the messages and requests that are sent to this client's name or address, and returns once the hub knows. A
     * client has one such listener at a time.
     *
     * @throws WaypostException if no rule lets this user have the client's name
     */
    Listening listen(LetterListener listener);

    /** A queue, to put to, take from, or call through. */
    MessageQueue queue(String name);

    /** A mailbox, to tell, or as its owner to read. */
    Mailbox mailbox(String name);

    /** What the hub calls this connection. Each new one has another. */
    Optional<String> address();

    /** Something that the hub or an extension does on request, such as {@code status}. */
    Action action(String name);

    /**
     * Waits until the hub has handled everything sent or settled so far, and has stored what is for queues.
     *
     * @throws WaypostException if, since the last flush, the hub refused a message, or a message or a job's settlement
     *     may have been lost with a connection
     */
    void flush();

    void observe(Observer observer);

    boolean isConnected();

    /** How large a message the hub takes. */
    MessageLimits limits();

    /** Flushes, for at most the time-out, and closes. It throws what the flush does, and is closed all the same. */
    @Override
    default void close() {
        close("The client is closed.");
    }

    /** Like {@link #close()}, and says why. Watchers, linked clients and the hub's log are shown the explanation. */
    void close(String explanation);
}
