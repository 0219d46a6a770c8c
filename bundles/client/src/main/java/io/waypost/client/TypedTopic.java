package io.waypost.client;

import io.waypost.filter.Filter;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Publishes and subscribes in values. Made by {@link Hub#topic}. */
public final class TypedTopic<T> {

    private final Hub hub;
    private final String name;
    private final Serializer<T> serializer;

    TypedTopic(Hub hub, String name, Serializer<T> serializer) {
        this.hub = hub;
        this.name = name;
        this.serializer = serializer;
    }

    public void publish(T value) {
        hub.publish(name, serializer.write(value));
    }

    public CompletableFuture<Integer> publishConfirmed(T value) {
        return hub.publishConfirmed(name, serializer.write(value));
    }

    /** A body that is not of the type is logged and passed over. To hear of gaps, use {@link Hub#subscribe}. */
    public Subscription subscribe(Consumer<? super T> consumer, SubscribeOption... options) {
        return subscribe(Filter.everything(), consumer, options);
    }

    /** Takes only what matches the filter, which can read a JSON body as {@code body.x.y}. */
    public Subscription subscribe(Filter filter, Consumer<? super T> consumer, SubscribeOption... options) {
        return hub.subscribe(name, filter, delivery -> consumer.accept(delivery.body(serializer)), options);
    }
}
