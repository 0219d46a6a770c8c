package io.waypost.siena.internal.index;

import java.util.List;

/**
 * The terms that came by the same keys, as many as the depth. A change returns what is to take this bucket's place, which
 * may be itself.
 */
sealed interface Bucket permits Rows, Fork {

    Bucket add(Term term, int depth);

    Bucket remove(Term term, int depth);

    int size();

    void collect(List<Term> terms);

    void match(Probe probe);
}
