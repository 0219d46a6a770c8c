package io.waypost.broker.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.broker.FilterEngine;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The filtered subscriptions that one engine holds: an index for each pattern. It goes when that engine does. */
final class Filtering {

    final FilterEngine engine;
    final TopicTree<FilterEngine.Index<Route>> indexes = new TopicTree<>();

    /** Held while a large message is matched. */
    final Object largeMessages = new Object();

    Filtering(FilterEngine engine) {
        this.engine = engine;
    }

    synchronized void link(Entry entry, Condition condition) {
        FilterEngine.Index<Route> index = indexes.get(entry.pattern());
        if (index == null) {
            index = engine.newIndex();
            indexes.put(entry.pattern(), index);
        }
        index.add(condition.compiled(), entry.route(), entry.id());
    }

    synchronized void unlink(Entry entry, Condition condition) {
        FilterEngine.Index<Route> index = requireNonNull(indexes.get(entry.pattern()));
        index.remove(condition.compiled());
        if (index.isEmpty()) {
            indexes.remove(entry.pattern());
        }
        Optional.ofNullable(condition.tracker()).ifPresent(FilterEngine.Tracker::close);
    }

    /** Those whose patterns match, whatever their filters. */
    synchronized List<Route> on(TopicName topic) {
        List<Route> routes = new ArrayList<>();
        indexes.match(topic, index -> {
            routes.addAll(index.targets());
            return 0;
        });
        return routes;
    }
}
