package io.waypost.siena.internal.index;

import io.waypost.broker.FilterEngine;
import java.util.ArrayList;
import java.util.List;

/** The top bucket. A lone filter costs little more than its row, so each topic pattern can have an index of its own. */
public final class FilterIndex<T> implements FilterEngine.Index<T> {

    final Class<T> targetType;

    private volatile Bucket root = Rows.EMPTY;
    private int filters;

    public FilterIndex(Class<T> targetType) {
        this.targetType = targetType;
    }

    @Override
    public void add(FilterEngine.Compiled compiled, T target) {
        IndexedFilter filter = (IndexedFilter) compiled;
        filter.target = target;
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
    public List<T> targets() {
        List<Term> terms = new ArrayList<>();
        root.collect(terms);
        return terms.stream()
                .map(term -> term.filter)
                .distinct()
                .map(filter -> targetType.cast(filter.target))
                .toList();
    }

    void match(Probe probe) {
        root.match(probe);
    }
}
