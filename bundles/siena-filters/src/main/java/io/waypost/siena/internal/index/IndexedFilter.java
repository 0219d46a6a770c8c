package io.waypost.siena.internal.index;

import io.waypost.broker.FilterEngine;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A filter with the terms by which an index finds it. It is its code as well, and not its code's holder, since matching
 * among a million filters costs little but cache misses.
 */
public final class IndexedFilter extends FilterCode implements FilterEngine.Compiled {

    final List<Term> terms;

    /** Whether one message may reach it by more than one term. */
    final boolean hasAlternatives;

    /** Set before any term is in an index. */
    @Nullable
    Object target;

    public IndexedFilter(Filter filter, UnaryOperator<List<Field>> fieldLists, UnaryOperator<Dimension> dimensions) {
        super(filter, fieldLists);
        terms = List.copyOf(Conjunctions.of(filter).stream()
                .map(constraints -> new Term(this, Keys.of(constraints, dimensions)))
                .toList());
        hasAlternatives = terms.size() > 1;
    }

    @Override
    public long weight() {
        return super.weight() + 32 + terms.stream().mapToLong(Term::weight).sum();
    }
}
