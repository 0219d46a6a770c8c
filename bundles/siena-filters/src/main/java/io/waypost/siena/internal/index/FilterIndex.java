package io.waypost.siena.internal.index;

import static java.util.Objects.requireNonNull;

import io.waypost.broker.FilterEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The top bucket. A lone filter costs little more than its row, so each topic pattern can have an index of its own. */
public final class FilterIndex<T> implements FilterEngine.Index<T> {

    private volatile Bucket root = Rows.EMPTY;
    private int filters;

    @Override
    public void add(FilterEngine.Compiled compiled, T target, int number) {
        IndexedFilter filter = (IndexedFilter) compiled;
        filter.target = target;
        filter.number = number;
        filter.terms.forEach(term -> root = root.add(term, 0));
        filters++;
    }

    @Override
    public void remove(FilterEngine.Compiled compiled) {
        ((IndexedFilter) compiled).terms.forEach(term -> root = root.remove(term, 0));
        filters--;
    }

    @Override
    public boolean isEmpty() {
        return filters == 0;
    }

    @Override
    @SuppressWarnings("unchecked") // Only add sets a target.
    public Set<T> targets() {
        List<Term> terms = new ArrayList<>();
        root.collect(terms);
        return terms.stream()
                .map(term -> (T) requireNonNull(term.filter.target))
                .collect(Collectors.toSet());
    }

    void match(Probe probe) {
        root.match(probe);
    }
}
