package io.waypost.broker.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.broker.FilterEngine;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicTree;
import java.util.ArrayList;
import java.util.List;

/** The filtered subscriptions that one engine holds: an index for each pattern. It goes when that engine does. */
final class Filtering {

    final FilterEngine engine;
    final TopicTree<FilterEngine.Index<Entry>> indexes = new TopicTree<>();

    Filtering(FilterEngine engine) {
        this.engine = engine;
    }

    synchronized void link(Entry entry, Condition condition) {
        FilterEngine.Index<Entry> index = indexes.get(entry.pattern);
        if (index == null) {
            index = engine.newIndex(Entry.class);
            indexes.put(entry.pattern, index);
        }
        index.add(condition.compiled(), entry);
    }

    synchronized void unlink(Entry entry, Condition condition) {
        FilterEngine.Index<Entry> index = requireNonNull(indexes.get(entry.pattern));
        index.remove(condition.compiled());
        if (index.isEmpty()) {
            indexes.remove(entry.pattern);
        }
        if (entry.tracker != null) {
            entry.tracker.close();
        }
    }

    /** Those whose patterns match, whatever their filters. */
    synchronized List<Entry> on(TopicName topic) {
        List<Entry> entries = new ArrayList<>();
        indexes.match(topic, index -> {
            entries.addAll(index.targets());
            return 0;
        });
        return entries;
    }
}
