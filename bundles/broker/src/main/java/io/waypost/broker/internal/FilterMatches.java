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

    private static final Comparator<Hit> BY_INBOX = Comparator.comparingLong(hit -> requireNonNull(hit.route).order);

    final Filtering filtering;
    final Content content = new Content();

    /** The first {@link #count} are the result. */
    Route[] routes = {};

    int count;

    private final FilterEngine.Search search;
    private Hit[] hits = {};

    FilterMatches(Filtering filtering) {
        this.filtering = filtering;
        this.search = filtering.engine.newSearch();
    }

    void find(TopicName topic, byte[] bytes, int from, int to) {
        ByteReader payload = new ByteReader().wrap(bytes, from, to);
        payload.skipSized();
        content.pointAt(bytes, payload.position(), to);
        filtering.indexes.match(topic, this);
        Arrays.sort(hits, 0, count, BY_INBOX);
        for (int i = 0; i < count; i++) {
            routes[i] = requireNonNull(hits[i].route);
        }
    }

    /** The id of the subscription that a route of the result stands for. */
    int idAt(int position) {
        return hits[position].id;
    }

    @Override
    public int applyAsInt(FilterEngine.Index<Route> index) {
        search.run(index, content, this);
        return 0;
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
    }
}
