package io.waypost.broker.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.filter.Content;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicTree;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the subscriptions that match a message, sorted by inbox. It is reused from message to message, and allocates only
 * to grow. For one thread at a time.
 */
final class Matches implements ToIntFunction<Route[]> {

    /** An idle sender keeps room for no more matches than this. */
    static final int KEPT = 2048;

    private static final Route[] NONE = {};

    final TopicName topic = new TopicName();

    /** The first {@link #count} are the result. It may be the index's own array, and must not be changed. */
    Route[] routes = NONE;

    int count;
    private Route[] merged = NONE;
    private Route[] spare = NONE;
    private @Nullable FilterMatches filtered;
    private byte @Nullable [] event;
    private int mergedCount;
    private int[] ids = new int[1];

    /** Finds those without a filter. */
    void find(TopicTree<Route[]> index) {
        count = 0;
        index.match(topic, this);
    }

    /** Adds those whose filters pass the message, which follows its topic in those bytes. See {@link FilterMatches#find}. */
    @SuppressWarnings("ReferenceEquality")
    boolean findFiltered(@Nullable Filtering filtering, byte[] bytes, int from, int to, boolean hurried) {
        if (filtering == null || filtering.indexes.isEmpty()) {
            // An engine that has gone is not kept.
            if (filtered != null) {
                filtered = null;
            }
            return true;
        }
        if (filtered == null || filtered.filtering != filtering) {
            filtered = new FilterMatches(filtering);
        }
        if (!filtered.find(topic, bytes, from, to, hurried)) {
            return false;
        }
        if (filtered.count > 0) {
            merge(filtered.routes, filtered.count);
        }
        return true;
    }

    /** The id of the subscription of the nth route in the result that is {@link Route#IN_INDEX}. */
    int filteredId(int nth) {
        return requireNonNull(filtered).idAt(nth);
    }

    /** What stands for this publication in sequences, made once however many hold it. */
    byte[] event(Supplier<byte[]> maker) {
        if (event == null) {
            event = maker.get();
        }
        return event;
    }

    /** The message, once a filter has matched it. */
    Content content() {
        return requireNonNull(filtered).content;
    }

    @Override
    public int applyAsInt(Route[] more) {
        merge(more, more.length);
        return 0;
    }

    private void merge(Route[] more, int length) {
        if (count == 0) {
            routes = more;
            count = length;
            return;
        }
        int total = count + length;
        Route[] target = spare.length >= total ? spare : new Route[total * 2];
        int left = 0;
        int right = 0;
        for (int i = 0; i < total; i++) {
            boolean fromLeft = right == length || (left < count && routes[left].order <= more[right].order);
            target[i] = fromLeft ? routes[left++] : more[right++];
        }
        spare = merged;
        merged = target;
        mergedCount = total;
        routes = target;
        count = total;
    }

    /** Room for the ids of one delivery. */
    int[] ids() {
        if (ids.length < count) {
            ids = new int[count];
        }
        return ids;
    }

    /** Lets go of the frame and of other clients. */
    void clear() {

        routes = NONE;
        if (filtered != null) {
            filtered.clear();
            event = null;
        }
        if (mergedCount > 0) {
            Arrays.fill(merged, 0, mergedCount, null);
            Arrays.fill(spare, 0, Math.min(spare.length, mergedCount), null);
            mergedCount = 0;
        }
        if (ids.length > KEPT) {
            ids = new int[1];
            merged = NONE;
            spare = NONE;
        }
    }
}
