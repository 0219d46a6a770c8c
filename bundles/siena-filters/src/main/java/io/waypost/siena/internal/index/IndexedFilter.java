package io.waypost.siena.internal.index;

import io.waypost.broker.FilterEngine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A filter's code, with the terms by which an index finds it. */
final class IndexedFilter implements FilterEngine.Compiled {

    final FilterCode code;
    final List<Term> terms;

    /** Both set before any term is in an index. */
    @Nullable
    Object target;

    int number;

    IndexedFilter(FilterCode code, Conjunctions conjunctions, Interner<Dimension> dimensions) {
        this.code = code;
        terms = List.copyOf(conjunctions.alternatives.stream()
                .map(constraints -> Keys.of(constraints, dimensions))
                .map(keys -> new Term(this, keys.toArray(), conjunctions.exact && keys.areExact()))
                .toList());
    }

    @Override
    public long weight() {
        return code.weight() + 48 + terms.stream().mapToLong(Term::weight).sum();
    }
}
