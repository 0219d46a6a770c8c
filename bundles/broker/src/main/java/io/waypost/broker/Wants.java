package io.waypost.broker;

import static java.util.Objects.requireNonNull;

import io.waypost.bytes.ByteReader;
import io.waypost.filter.Content;
import io.waypost.filter.Filter;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicTree;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the targets whose wants a publication meets, for those who take publications beside the subscribers. Any thread may
 * change it, and any may search meanwhile.
 */
public final class Wants<T> {

    /** A longer message is not matched on an I/O thread. */
    private static final int LARGE_BYTES = 256 * 1024;

    private static final int GAVE_UP = 1;

    /** Held while a large message is matched, since a parsed body can be ten times its size. */
    private static final Object LARGE_MESSAGES = new Object();

    /** One target's want, by which it is removed again. */
    public static final class Entry<T> {

        private final Want want;
        private final T target;
        private FilterEngine.@Nullable Compiled compiled;

        private Entry(Want want, T target) {
            this.want = want;
            this.target = target;
        }
    }

    private record Filters<T>(FilterEngine engine, FilterEngine.Index<T> index) {}

    /** The wants of one pattern. */
    private static final class Pattern<T> {

        final List<Entry<T>> unfiltered = new CopyOnWriteArrayList<>();
        final Set<Entry<T>> filtered = ConcurrentHashMap.newKeySet(0);

        /** Null while there is no engine, or has been no filter. */
        volatile @Nullable Filters<T> filters;
    }

    private final TopicTree<Pattern<T>> tree = new TopicTree<>();
    private final Set<Pattern<T>> patterns = new HashSet<>();

    private @Nullable FilterEngine engine;

    /** Takes null for none. */
    public synchronized void use(@Nullable FilterEngine next) {
        engine = next;
        for (Pattern<T> pattern : patterns) {
            Filters<T> filters = pattern.filtered.isEmpty() ? null : newFilters();
            pattern.filtered.forEach(entry -> index(entry, filters));
            pattern.filters = filters;
        }
    }

    private @Nullable Filters<T> newFilters() {
        return engine == null ? null : new Filters<>(engine, engine.newIndex());
    }

    private void index(Entry<T> entry, @Nullable Filters<T> filters) {
        entry.compiled = null;
        if (filters != null) {
            entry.compiled = filters.engine.compile(Filter.parse(entry.want.filter()));
            filters.index.add(entry.compiled, entry.target, 0);
        }
    }

    /** Takes a want whose filter parses. */
    public synchronized Entry<T> add(Want want, T target) {
        Pattern<T> pattern = Objects.requireNonNullElseGet(tree.get(want.pattern()), Pattern::new);
        Entry<T> entry = new Entry<>(want, target);
        if (want.filter().isEmpty()) {
            pattern.unfiltered.add(entry);
        } else {
            if (pattern.filters == null) {
                pattern.filters = newFilters();
            }
            index(entry, pattern.filters);
            pattern.filtered.add(entry);
        }
        patterns.add(pattern);
        tree.put(want.pattern(), pattern);
        return entry;
    }

    public synchronized void remove(Entry<T> entry) {
        Pattern<T> pattern = requireNonNull(tree.get(entry.want.pattern()));
        if (!pattern.filtered.remove(entry)) {
            pattern.unfiltered.remove(entry);
        }
        if (entry.compiled != null) {
            requireNonNull(pattern.filters).index.remove(entry.compiled);
        }
        if (pattern.filtered.isEmpty() && pattern.unfiltered.isEmpty()) {
            patterns.remove(pattern);
            tree.remove(entry.want.pattern());
        }
    }

    public boolean isEmpty() {
        return tree.isEmpty();
    }

    /** Whether any pattern matches, whatever its filters. */
    public boolean concerns(TopicName topic) {
        return tree.match(topic, pattern -> 1) != 0;
    }

    /** The working memory of a search. It is reused from message to message, by one thread at a time. */
    public static final class Search<T> {

        private final Consumer<T> found;
        private final Consumer<T> untested;
        private final ObjIntConsumer<T> hit;
        private final ToIntFunction<Pattern<T>> visitor = this::visit;
        private final ByteReader payload = new ByteReader();
        private final Content content = new Content();
        private @Nullable FilterEngine engine;
        private FilterEngine.@Nullable Search search;

        private boolean pointed;
        private boolean hurried;

        /**
         * Either may be shown a target several times.
         *
         * @param untested takes the targets of filters that there is no engine for
         */
        public Search(Consumer<T> found, Consumer<T> untested) {
            this.found = found;
            this.untested = untested;
            this.hit = (target, number) -> found.accept(target);
        }

        /**
         * Returns false, having shown only some, if it is in a hurry and that is too much work.
         *
         * @param bytes from {@code from} to {@code to} holds the topic, as sized text, and then the message
         */
        public boolean run(Wants<T> wants, TopicName topic, byte[] bytes, int from, int to, boolean inHurry) {
            payload.wrap(bytes, from, to);

            hurried = inHurry;
            try {
                return wants.tree.match(topic, visitor) != GAVE_UP;
            } finally {
                payload.release();
                if (pointed) {
                    pointed = false;
                    content.release();
                }
            }
        }

        private int visit(Pattern<T> pattern) {
            for (Entry<T> entry : pattern.unfiltered) {
                found.accept(entry.target);
            }
            if (pattern.filtered.isEmpty()) {
                return 0;
            }
            Filters<T> filters = pattern.filters;
            if (filters == null) {
                pattern.filtered.forEach(entry -> untested.accept(entry.target));
                return 0;
            }
            return match(filters) ? 0 : GAVE_UP;
        }

        private boolean match(Filters<T> filters) {
            if (search == null || !filters.engine.equals(engine)) {
                engine = filters.engine;
                search = engine.newSearch();
            }
            if (!pointed) {
                pointed = true;
                payload.skipSized();
                content.pointAt(payload.array(), payload.position(), payload.limit());
            }
            if (content.size() <= LARGE_BYTES) {
                return search.run(filters.index, content, hit, hurried);
            }
            if (hurried) {
                return false;
            }
            synchronized (LARGE_MESSAGES) {
                return search.run(filters.index, content, hit, false);
            }
        }
    }
}
