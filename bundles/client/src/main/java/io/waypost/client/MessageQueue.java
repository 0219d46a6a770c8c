package io.waypost.client;

import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueSettings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A queue on the hub, by name. Its first use makes it, if the rules let this user. Any thread may call it.
 *
 * <p>Every consumer group gets every message, and the consumers of one group share them. What this inherits from
 * {@link Taking} is for the group {@code default}.
 */
@ProviderType
public interface MessageQueue extends Taking {

    String name();

    /**
     * Completes once the message is on the hub's disk: with true, or with false if its {@linkplain PutOption#key key} has
     * been seen. After a lost connection the client sends it again, and the hub stores it once. The call itself waits only
     * while very many puts are unanswered.
     */
    CompletableFuture<Boolean> put(Message message, PutOption... options);

    /** Stores all or none, with nothing between them. Together they must fit the limit on one message. */
    CompletableFuture<Boolean> putAll(List<Message> messages, PutOption... options);

    /** Makes the queue, or changes the settings that are given, and adds those groups. Returns whether it is new. */
    boolean create(QueueSettings settings, String... groups);

    /** From now on, the queue keeps whatever is published to those topics. Returns whether the binding is new. */
    default boolean bind(String pattern) {
        return bind(pattern, Filter.everything());
    }

    boolean bind(String pattern, Filter filter);

    /** Ends the bindings to exactly this pattern, whatever their filters, and returns how many there were. */
    int unbind(String pattern);

    /** Returns whether there was such a binding. */
    boolean unbind(String pattern, Filter filter);

    /** How many messages are kept or delayed. */
    long size();

    /** Deletes a group, with what only it had yet to settle, and ends its consumers. The last one leaves its messages. */
    void deleteGroup(String group);

    /** The queue in which this one's dead letters are. */
    MessageQueue deadLetters();

    /**
     * Moves its oldest dead letters that match back to its tail, and returns how many there were. It needs the rule {@code call queue-replay}.
     *
     * @param progress hears the count so far, now and then
     */
    long replay(Filter filter, long most, LongConsumer progress);

    /** Stops deliveries, and goes on accepting. Only a bundle's client may. Returns whether it was running. */
    boolean pause();

    boolean resume();

    /**
     * Returns an object whose methods put a call of themselves, and return once it is stored. One that returns a
     * {@code CompletableFuture<Void>} returns at once. An argument whose type is an interface of void methods is a
     * callback, which consumers can call for an hour, while this client is open.
     */
    <T> T proxy(Class<T> type);

    /** Like {@link #proxy(Class)}, with callbacks that last so long. */
    <T> T proxy(Class<T> type, Duration callbackLife);

    /** Puts a call of the method with that name which takes those arguments, and returns once it is stored. */
    void invoke(String method, @Nullable Object... arguments);

    /**
     * Has each call made on this object, in order and one at a time. A call that throws is made again, and in the end is
     * a dead letter.
     *
     * @param name of its group, which gathers calls while it is away, until it is {@linkplain QueueConsumer#remove removed}
     * @param type the interface whose methods may be called
     */
    <T> QueueConsumer register(String name, Class<T> type, T consumer);

    /** Stores exported entries, all or none, with their old senders and times. It needs the rule {@code call queue-import}. */
    CompletableFuture<Boolean> importAll(List<Entry> entries);
}
