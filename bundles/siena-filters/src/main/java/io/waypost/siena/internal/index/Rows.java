package io.waypost.siena.internal.index;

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

    private static final int WIDTH = 4;
    private static final int FILTER = 2;
    private static final int TERM = 3;

    /** For each term, the low and high ends of its first guard and of its second. */
    private final long[] bounds;

    /** For each term, the dimensions of those guards, its filter, and itself. */
    private final Object[] references;

    private Rows(long[] bounds, Object[] references) {
        this.bounds = bounds;
        this.references = references;
    }

    @Override
    public void match(Probe probe) {
        Object dimension = null;
        long first = 0;
        for (int row = 0; row < bounds.length; row += WIDTH) {
            if (references[row] != dimension) {
                dimension = references[row];
                first = probe.read((Dimension) dimension);
            }
            if (bounds[row] <= first && first <= bounds[row + 1]) {
                long second = probe.read((Dimension) references[row + 1]);
                if (bounds[row + 2] <= second && second <= bounds[row + 3]) {
                    probe.verify((IndexedFilter) references[row + FILTER]);
                }
            }
        }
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
        return new Rows(
                Splice.of(bounds, position * WIDTH, 0, first.low(), first.high(), second.low(), second.high()),
                Splice.of(references, position * WIDTH, 0, new Object[] {
                    first.dimension(), second.dimension(), term.filter, term
                }));
    }

    @Override
    public Rows remove(Term term, int depth) {
        int row = Arrays.asList(references).indexOf(term) - TERM;
        return new Rows(Splice.of(bounds, row, WIDTH), Splice.of(references, row, WIDTH, new Object[0]));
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
        return (Term) references[position * WIDTH + TERM];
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
                Arrays.copyOfRange(references, from * WIDTH, to * WIDTH));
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
