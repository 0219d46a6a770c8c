package io.waypost.broker.internal;

import io.waypost.topic.TopicName;
import io.waypost.topic.TopicTree;
import java.util.Arrays;
import java.util.function.ToIntFunction;

/**
 * Finds the subscriptions that match a topic, sorted by inbox. It is reused from message to message, and allocates only
 * to grow. For one thread at a time.
 */
final class Matches implements ToIntFunction<Entry[]> {

    private static final Entry[] NONE = {};

    final TopicName topic = new TopicName();

    /** The first {@link #count} are the result. It may be the index's own array, and must not be changed. */
    Entry[] entries = NONE;

    int count;
    private Entry[] merged = NONE;
    private Entry[] spare = NONE;
    private int mergedCount;
    private int[] ids = new int[1];

    void find(TopicTree<Entry[]> index) {
        count = 0;
        index.match(topic, this);
    }

    @Override
    public int applyAsInt(Entry[] more) {
        if (count == 0) {
            entries = more;
            count = more.length;
            return 0;
        }
        int total = count + more.length;
        Entry[] target = spare.length >= total ? spare : new Entry[total * 2];
        int left = 0;
        int right = 0;
        for (int i = 0; i < total; i++) {
            boolean fromLeft = right == more.length || (left < count && entries[left].order <= more[right].order);
            target[i] = fromLeft ? entries[left++] : more[right++];
        }
        spare = merged;
        merged = target;
        mergedCount = total;
        entries = target;
        count = total;
        return 0;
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
        topic.release();
        entries = NONE;
        if (mergedCount > 0) {
            Arrays.fill(merged, 0, mergedCount, null);
            Arrays.fill(spare, 0, Math.min(spare.length, mergedCount), null);
            mergedCount = 0;
        }
    }
}
