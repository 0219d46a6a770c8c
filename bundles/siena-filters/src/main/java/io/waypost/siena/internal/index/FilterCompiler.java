package io.waypost.siena.internal.index;

import io.waypost.broker.FilterEngine;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import java.util.List;

/** Compiles filters so that they share what they can. Any thread may call it. */
public final class FilterCompiler {

    private final Interner<List<Field>> fieldLists = new Interner<>();
    private final Interner<Dimension> dimensions = new Interner<>();
    private final Popularity popularity = new Popularity();

    public FilterCode code(Filter filter) {
        return new FilterCode(filter, fieldLists);
    }

    public FilterEngine.Compiled forIndex(Filter filter) {
        return new IndexedFilter(code(filter), new Conjunctions(filter, popularity), dimensions);
    }
}
