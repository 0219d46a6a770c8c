package io.waypost.siena.internal.index;

import io.waypost.filter.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A few terms, side by side with two keys of each, so that most which fail are ruled out without leaving two arrays. It
 * never changes.
 */
final class Rows implements Bucket, IntervalTree.Node {

    static final Rows EMPTY = new Rows(new long[0], new Object[0]);

    /** A bucket with more becomes a {@link Fork}. */
    static final int MOST = 16;

    private static final int NUMBER = 4;
    private static final int WIDTH = 5;

    // Among a million filters the cost is mostly cache misses, so a row holds all that trying and reporting takes.
    private static final int TARGET = 2;

    /** Null if passing the guards proves the match. */
    private static final int CODE = 3;

    private static final int FIELDS = 4;

    /** The filter, if it has other terms too. */
    private static final int SHARED = 5;

    private static final int TERM = 6;
    private static final int REFERENCES = 7;

    /** For each term, the low and high ends of its first guard and of its second, and its number. */
    private final long[] bounds;

    /** For each term, the dimensions of those guards, and then the above. */
    private final Object[] references;

    private Rows(long[] bounds, Object[] references) {
        this.bounds = bounds;
        this.references = references;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Rows share their dimensions.
    public void match(Probe probe) {
        Object dimension = null;
        long first = 0;
        for (int at = 0, row = 0; at < bounds.length; at += WIDTH, row += REFERENCES) {
            if (references[row] != dimension) {
                dimension = references[row];
                first = probe.read((Dimension) dimension);
            }
            if (bounds[at] <= first && first <= bounds[at + 1]) {
                long second = probe.read((Dimension) references[row + 1]);
                if (bounds[at + 2] <= second && second <= bounds[at + 3]) {
                    verify(row, (int) bounds[at + NUMBER], probe);
                }
            }
        }
    }

    /** A bucket that is replaced between two visits shows its terms twice. */
    @SuppressWarnings("unchecked") // See insert.
    private void verify(int row, int number, Probe probe) {
        Object shared = references[row + SHARED];
        if (shared == null ? probe.isRepeating() && !probe.isNew(references[row + TERM]) : !probe.isNew(shared)) {
            return;
        }
        probe.report(references[row + TARGET], number, (byte[]) references[row + CODE], (List<Field>)
                references[row + FIELDS]);
    }

    @Override
    public Bucket add(Term term, int depth) {
        if (size() < MOST) {
            return insert(size(), term, depth);
        }
        Fork fork = new Fork();
        List<Term> terms = new ArrayList<>();
        collect(terms);
        terms.forEach(each -> fork.add(each, depth));
        return fork.add(term, depth);
    }

    private Rows insert(int position, Term term, int depth) {
        Key first = term.guard(depth, 0);
        Key second = term.guard(depth, 1);
        IndexedFilter filter = term.filter;
        return new Rows(
                Splice.of(
                        bounds,
                        position * WIDTH,
                        0,
                        first.low(),
                        first.high(),
                        second.low(),
                        second.high(),
                        filter.number),
                Splice.of(references, position * REFERENCES, 0, new Object[] {
                    first.dimension(),
                    second.dimension(),
                    filter.target,
                    term.isProvenBy(depth, 2) ? null : filter.code.code,
                    filter.code.fields,
                    filter.terms.size() > 1 ? filter : null,
                    term
                }));
    }

    @Override
    public Rows remove(Term term, int depth) {
        int position = Arrays.asList(references).indexOf(term) / REFERENCES;
        return new Rows(
                Splice.of(bounds, position * WIDTH, WIDTH),
                Splice.of(references, position * REFERENCES, REFERENCES, new Object[0]));
    }

    @Override
    public int size() {
        return bounds.length / WIDTH;
    }

    @Override
    public void collect(List<Term> terms) {
        for (int i = 0; i < size(); i++) {
            terms.add(term(i));
        }
    }

    // As a leaf of an interval tree, it is sorted, and each term's first guard is its interval.

    @Override
    public Rows insertSorted(Term term, int depth) {
        return insert(IntervalTree.placeOf(term, depth, size(), this::term), term, depth);
    }

    private Term term(int position) {
        return (Term) references[position * REFERENCES + TERM];
    }

    @Override
    public Term first() {
        return term(0);
    }

    @Override
    public long low() {
        return bounds[0];
    }

    @Override
    public long high() {
        return IntervalTree.highest(bounds, WIDTH);
    }

    @Override
    public Rows slice(int from, int to) {
        return new Rows(
                Arrays.copyOfRange(bounds, from * WIDTH, to * WIDTH),
                Arrays.copyOfRange(references, from * REFERENCES, to * REFERENCES));
    }

    @Override
    public void match(long point, Probe probe) {
        match(probe);
    }

    @Override
    public long estimate(long point) {
        return IntervalTree.holding(bounds, WIDTH, point).length;
    }
}
