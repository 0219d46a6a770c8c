package io.waypost.broker.internal;

import io.waypost.broker.FilterEngine;
import io.waypost.bytes.ByteReader;
import io.waypost.filter.Content;
import io.waypost.topic.TopicName;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/**
 * Finds the filtered subscriptions that match one sender's message, sorted by inbox. It is reused from message to message,
 * and allocates only to grow. For one thread at a time.
 */
final class FilterMatches implements ToIntFunction<FilterEngine.Index<Entry>>, Consumer<Entry> {

    private static final Comparator<Entry> BY_INBOX_AND_ID = Entry.BY_INBOX.thenComparingInt(entry -> entry.id);

    final Filtering filtering;
    final Content content = new Content();

    /** The first {@link #count} are the result. */
    Entry[] entries = new Entry[4];

    int count;

    private final FilterEngine.Search search;

    FilterMatches(Filtering filtering) {
        this.filtering = filtering;
        this.search = filtering.engine.newSearch();
    }

    void find(TopicName topic, byte[] bytes, int from, int to) {
        ByteReader payload = new ByteReader().wrap(bytes, from, to);
        payload.skipSized();
        content.pointAt(bytes, payload.position(), to);
        filtering.indexes.match(topic, this);
        Arrays.sort(entries, 0, count, BY_INBOX_AND_ID);
    }

    @Override
    public int applyAsInt(FilterEngine.Index<Entry> index) {
        search.run(index, content, this);
        return 0;
    }

    @Override
    public void accept(Entry entry) {
        if (count == entries.length) {
            entries = Arrays.copyOf(entries, 2 * count);
        }
        entries[count++] = entry;
    }

    void clear() {
        content.release();
        Arrays.fill(entries, 0, count, null);
        count = 0;
    }
}
