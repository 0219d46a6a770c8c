package io.waypost.siena.internal.index;

import java.util.List;

/** The terms of a {@link Fork} whose next key is in one dimension. */
abstract sealed class Branch permits PointTable, IntervalTree {

    final Dimension dimension;

    Branch(Dimension dimension) {
        this.dimension = dimension;
    }

    static Branch of(Dimension dimension) {
        return dimension.reading().isOrdered() ? new IntervalTree(dimension) : new PointTable(dimension);
    }

    /** Takes a term whose key at that depth is in this dimension. */
    abstract void add(Term term, int depth);

    abstract void remove(Term term, int depth);

    abstract boolean isEmpty();

    abstract void collect(List<Term> terms);

    /** About how many terms here a message meets if it passes that key. */
    abstract long crowd(Key key);

    abstract void match(Probe probe);
}
