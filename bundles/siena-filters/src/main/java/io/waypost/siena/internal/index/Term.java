package io.waypost.siena.internal.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One way to match a filter: keys that a message must all pass. At depth n of the index, the first n keys are those that
 * led there. It is for whoever changes the index, and matching never reads it.
 */
final class Term {

    private static final AtomicLong SERIALS = new AtomicLong();

    final IndexedFilter filter;

    /** Tells terms with equal intervals apart. */
    final long serial = SERIALS.incrementAndGet();

    /** Whether a message that passes the keys is sure to match the filter. */
    private final boolean exact;

    private Key[] keys;

    Term(IndexedFilter filter, Key[] keys, boolean exact) {
        this.exact = exact;
        this.filter = filter;
        this.keys = keys;
    }

    /** With its row, and its share of what leads there. */
    long weight() {
        return 160 + 36L * keys.length;
    }

    /** The key that leads on from that depth. */
    Key key(int depth) {
        return depth < keys.length ? keys[depth] : Key.ALWAYS;
    }

    List<Key> keysFrom(int depth) {
        return Arrays.asList(keys).subList(Math.min(depth, keys.length), keys.length);
    }

    boolean cameBy(Key key, int depth) {
        return Arrays.asList(keys).subList(0, depth).contains(key);
    }

    /** Has a key lead on from that depth. It may be a new one that follows from the others. */
    void choose(Key key, int depth) {
        List<Key> order = new ArrayList<>(Arrays.asList(keys));
        order.remove(key);
        order.add(depth, key);
        keys = order.toArray(keys);
    }

    /** Whether a message that has come to that depth and passes so many guards is sure to match. */
    @SuppressWarnings("ReferenceEquality")
    boolean isProvenBy(int depth, int guards) {
        return exact && guard(depth, guards) == Key.ALWAYS;
    }

    /** The nth key from that depth that costs one comparison to try. */
    Key guard(int depth, int nth) {
        int passed = 0;
        for (Key key : keysFrom(depth)) {
            if (!key.reading().isMultiple() && passed++ == nth) {
                return key;
            }
        }
        return Key.ALWAYS;
    }
}
