package io.waypost.client.internal;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A client's subscriptions by id. Ids are chosen so that each has a slot to itself, so finding one among many costs a
 * delivery one cache miss where a map would cost three. Changed under the lock of {@link Standings}, and read under none.
 */
final class SubscriptionTable {

    private volatile AtomicReferenceArray<@Nullable ClientSubscription> slots = new AtomicReferenceArray<>(2);
    private int size;
    private int lastId;

    @Nullable
    ClientSubscription get(int id) {
        AtomicReferenceArray<@Nullable ClientSubscription> current = slots;
        ClientSubscription found = current.get(id & (current.length() - 1));
        return found != null && found.id == id ? found : null;
    }

    /** Adds the subscription that {@code maker} makes for a new id. */
    ClientSubscription add(IntFunction<ClientSubscription> maker) {
        if (++size > slots.length() / 2) {
            // Ids with slots of their own still have them in a table twice as long.
            AtomicReferenceArray<@Nullable ClientSubscription> longer = new AtomicReferenceArray<>(2 * slots.length());
            stream().forEach(each -> longer.set(each.id & (longer.length() - 1), each));
            slots = longer;
        }
        int mask = slots.length() - 1;
        do {
            lastId = lastId % Integer.MAX_VALUE + 1;
        } while (slots.get(lastId & mask) != null);
        ClientSubscription made = maker.apply(lastId);
        slots.set(lastId & mask, made);
        return made;
    }

    void remove(ClientSubscription subscription) {
        size--;
        slots.set(subscription.id & (slots.length() - 1), null);
    }

    Stream<ClientSubscription> stream() {
        AtomicReferenceArray<@Nullable ClientSubscription> current = slots;
        return IntStream.range(0, current.length()).mapToObj(current::get).filter(Objects::nonNull);
    }
}
