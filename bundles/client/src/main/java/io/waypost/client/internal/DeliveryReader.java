package io.waypost.client.internal;

import io.waypost.bytes.ByteReader;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Listener;
import io.waypost.client.Subscription;
import io.waypost.message.Stamp;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns DELIVER frames into calls of one {@link Listener}. For one thread at a time. */
final class DeliveryReader implements ListenerQueue.Reader {

    private final Listener listener;
    private final IntFunction<@Nullable ClientSubscription> subscriptions;
    private @Nullable ClientSubscription lastSubscription;

    DeliveryReader(Listener listener, IntFunction<@Nullable ClientSubscription> subscriptions) {
        this.listener = listener;
        this.subscriptions = subscriptions;
    }

    @Override
    public Object listener() {
        return listener;
    }

    /** Does nothing if every subscription that it matched has been closed since. */
    @Override
    public void read(ByteReader frame, Stamp stamp, boolean alone) throws Exception {
        int count = frame.readVarint();
        ClientSubscription first = null;
        List<Subscription> several = count > 1 ? new ArrayList<>(count) : null;
        for (int i = 0; i < count; i++) {
            ClientSubscription subscription = find(frame.readVarint());
            if (first == null) {
                first = subscription;
            }
            if (subscription != null && several != null) {
                several.add(subscription);
            }
        }
        if (first == null) {
            return;
        }
        List<Subscription> matched = several == null ? first.alone : List.copyOf(several);
        String topic = first.pattern();
        if (first.hasWildcard) {
            topic = frame.readText();
        } else {
            frame.skipSized();
        }
        listener.onDelivery(new Delivery(topic, ListenerQueue.message(frame, stamp, alone), matched));
    }

    private @Nullable ClientSubscription find(int subscriptionId) {
        if (lastSubscription == null || lastSubscription.id != subscriptionId) {
            lastSubscription = subscriptions.apply(subscriptionId);
        }
        return lastSubscription == null || lastSubscription.closed ? null : lastSubscription;
    }

    @Override
    public void gap(Gap gap) throws Exception {
        listener.onGap(gap);
    }
}
