package io.waypost.queue.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.broker.FilterEngine;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.filter.Filter;
import io.waypost.queue.internal.engine.Binding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The bindings of one pattern. Changes come one at a time, and any thread may match meanwhile. */
final class BoundPattern {

    /** A binding, with what its creator may do now. */
    static final class Bound {

        final Binding binding;

        /** Null while that is unknown. */
        volatile @Nullable Permissions permissions;

        FilterEngine.@Nullable Compiled compiled;

        Bound(Binding binding) {
            this.binding = binding;
        }
    }

    /** An index, and the engine that it belongs to. */
    record Filtered(FilterEngine engine, FilterEngine.Index<Bound> index) {}

    final Map<Binding, Bound> all = new HashMap<>();
    final List<Bound> unfiltered = new CopyOnWriteArrayList<>();

    volatile boolean hasFilters;

    /** Null while there is no engine. */
    volatile @Nullable Filtered filtered;

    BoundPattern(@Nullable FilterEngine engine) {
        use(engine);
    }

    void use(@Nullable FilterEngine engine) {
        Filtered next = engine == null ? null : new Filtered(engine, engine.newIndex());
        all.values().forEach(bound -> index(bound, next));
        filtered = next;
    }

    private static void index(Bound bound, @Nullable Filtered filters) {
        bound.compiled = null;
        if (filters != null && !bound.binding.filter().isEmpty()) {
            bound.compiled = filters.engine.compile(Filter.parse(bound.binding.filter()));
            filters.index.add(bound.compiled, bound, 0);
        }
    }

    void add(Bound bound) {
        all.put(bound.binding, bound);
        index(bound, filtered);
        if (bound.binding.filter().isEmpty()) {
            unfiltered.add(bound);
        }
        hasFilters = all.size() > unfiltered.size();
    }

    void remove(Binding binding) {
        Bound bound = requireNonNull(all.remove(binding));
        unfiltered.remove(bound);
        if (bound.compiled != null) {
            requireNonNull(filtered).index.remove(bound.compiled);
        }
        hasFilters = all.size() > unfiltered.size();
    }
}
