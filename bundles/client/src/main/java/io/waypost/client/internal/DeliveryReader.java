package io.waypost.client.internal;

import io.waypost.bytes.ByteReader;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Listener;
import io.waypost.client.SequenceListener;
import io.waypost.client.Subscription;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.message.Stamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns DELIVER frames into calls of one {@link Listener} or {@link SequenceListener}. For one thread at a time. */
final class DeliveryReader implements ListenerQueue.Reader {

    private final Object listener;
    private final IntFunction<@Nullable ClientSubscription> subscriptions;
    private @Nullable ClientSubscription lastSubscription;

    DeliveryReader(Object listener, IntFunction<@Nullable ClientSubscription> subscriptions) {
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
        if (first.isSequence) {
            ((SequenceListener) listener).onMatch(readMatch(frame, stamp, first));
            return;
        }
        List<Subscription> matched = several == null ? first.alone : List.copyOf(several);
        String topic = first.pattern();
        if (first.hasWildcard) {
            topic = frame.readText();
        } else {
            frame.skipSized();
        }
        ((Listener) listener).onDelivery(new Delivery(topic, ListenerQueue.message(frame, stamp, alone), matched));
    }

    private static List<Delivery> readMatch(ByteReader frame, Stamp last, ClientSubscription subscription) {
        String ownAddress = last.route().get(last.route().size() - 1);
        List<Delivery> events = new ArrayList<>();
        ByteReader earlier = new ByteReader().wrap(frame.array(), frame.skipSized(), frame.position());
        ByteReader event = new ByteReader();
        while (earlier.remaining() > 0) {
            event.wrap(earlier.array(), earlier.skipSized(), earlier.position());
            Instant time = Instant.ofEpochMilli(event.readLong());
            Stamp stamp = Deliveries.stampOf(
                    Sender.read(event),
                    new ByteReader().wrap(event.array(), event.skipSized(), event.position()),
                    time,
                    ownAddress);
            events.add(new Delivery(event.readText(), Message.readChecked(event, stamp), subscription.alone));
        }
        events.add(new Delivery(frame.readText(), Message.readChecked(frame, last), subscription.alone));
        return List.copyOf(events);
    }

    private @Nullable ClientSubscription find(int subscriptionId) {
        if (lastSubscription == null || lastSubscription.id != subscriptionId) {
            lastSubscription = subscriptions.apply(subscriptionId);
        }
        return lastSubscription == null || lastSubscription.closed ? null : lastSubscription;
    }

    @Override
    public void gap(Gap gap) throws Exception {
        if (listener instanceof Listener plain) {
            plain.onGap(gap);
        } else {
            ((SequenceListener) listener).onGap(gap);
        }
    }
}
