package io.waypost.broker.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.broker.FilterEngine;
import io.waypost.bytes.ByteReader;
import io.waypost.filter.Content;
import io.waypost.topic.TopicName;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the filtered subscriptions that match one sender's message, sorted by inbox. It is reused from message to message,
 * and allocates only to grow. For one thread at a time.
 */
final class FilterMatches implements ToIntFunction<FilterEngine.Index<Route>>, ObjIntConsumer<Route> {

    private static final class Hit {
        @Nullable
        Route route;

        int id;
    }

    /** A longer message is not matched on an I/O thread. */
    private static final int LARGE_BYTES = 256 * 1024;

    private static final int GAVE_UP = 1;

    private static final Comparator<Hit> BY_INBOX = Comparator.comparingLong(hit -> requireNonNull(hit.route).order);

    final Filtering filtering;
    final Content content = new Content();

    /** The first {@link #count} are the result. */
    Route[] routes = {};

    int count;

    private final FilterEngine.Search search;
    private Hit[] hits = {};
    private boolean hurried;

    FilterMatches(Filtering filtering) {
        this.filtering = filtering;
        this.search = filtering.engine.newSearch();
    }

    /** Returns false if it is hurried, and the message is too large or its filters too many for an I/O thread. */
    boolean find(TopicName topic, byte[] bytes, int from, int to, boolean inHurry) {
        ByteReader payload = new ByteReader().wrap(bytes, from, to);
        payload.skipSized();
        content.pointAt(bytes, payload.position(), to);
        hurried = inHurry;
        boolean finished = content.size() > LARGE_BYTES ? matchLarge(topic) : match(topic);
        if (!finished) {
            return false;
        }
        Arrays.sort(hits, 0, count, BY_INBOX);
        for (int i = 0; i < count; i++) {
            routes[i] = requireNonNull(hits[i].route);
        }
        return true;
    }

    private boolean match(TopicName topic) {
        return filtering.indexes.match(topic, this) != GAVE_UP;
    }

    /** A parsed body can be ten times its size, so one large one is parsed at a time, and kept only for sequences. */
    private boolean matchLarge(TopicName topic) {
        boolean hasFilters = filtering.indexes.match(topic, index -> 1) != 0;
        if (!hasFilters || hurried) {
            return !hasFilters;
        }
        synchronized (filtering.largeMessages) {
            boolean finished = match(topic);
            if (Arrays.stream(hits, 0, count).allMatch(hit -> requireNonNull(hit.route).tracker == null)) {
                content.release();
            }
            return finished;
        }
    }

    /** The id of the subscription that a route of the result stands for. */
    int idAt(int position) {
        return hits[position].id;
    }

    @Override
    public int applyAsInt(FilterEngine.Index<Route> index) {
        return search.run(index, content, this, hurried) ? 0 : GAVE_UP;
    }

    @Override
    public void accept(Route route, int id) {
        if (count == hits.length) {
            hits = Stream.concat(Stream.of(hits), Stream.generate(Hit::new).limit(count + 1L))
                    .toArray(Hit[]::new);
            routes = new Route[hits.length];
        }
        hits[count].route = route;
        hits[count++].id = id;
    }

    void clear() {
        content.release();
        for (int i = 0; i < count; i++) {
            hits[i].route = null;
        }
        Arrays.fill(routes, 0, count, null);
        count = 0;
        if (hits.length > Matches.KEPT) {
            hits = new Hit[0];
            routes = new Route[0];
        }
    }
}
