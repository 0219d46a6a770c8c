package io.waypost.siena.internal.index;

import static java.util.Objects.requireNonNull;

import io.waypost.filter.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A bucket too full to go through, which sorts its terms by one more key each: the one that tells most. */
final class Fork implements Bucket {

    /** A message is tried on each branch, so past this many, terms are first sorted by the field that they need. */
    private static final int MOST_BRANCHES = 16;

    private volatile Branch[] branches = {};
    private int size;

    @Override
    public void match(Probe probe) {
        for (Branch branch : branches) {
            branch.match(probe);
        }
    }

    @Override
    public Fork add(Term term, int depth) {
        List<Key> keys = term.keysFrom(depth);
        if (!keys.isEmpty()) {
            term.choose(orPresence(best(keys), term, depth), depth);
        }
        Dimension dimension = term.key(depth).dimension();
        Branch branch = find(dimension);
        if (branch == null) {
            branch = Branch.of(dimension);
            branches = Splice.of(branches, branches.length, 0, new Branch[] {branch});
        }
        branch.add(term, depth);
        size++;
        return this;
    }

    private Key best(List<Key> keys) {
        Key best = keys.getFirst();
        for (Key key : keys.subList(1, keys.size())) {
            int order = Integer.compare(rank(key), rank(best));
            if (order == 0 && !key.reading().isOrdered()) {
                // An attribute may spare parsing the body.
                order = Boolean.compare(
                        key.dimension().needsJson(), best.dimension().needsJson());
            }
            if (order == 0 && rank(key) == 0) {
                order = Integer.compare(variety(best), variety(key));
            }
            if (order < 0 || (order == 0 && crowd(key) < crowd(best))) {
                best = key;
            }
        }
        return best;
    }

    /** Points come before intervals, since a crowded point can fork again. Those that cost one look-up come first. */
    private static int rank(Key key) {
        return switch (key.reading()) {
            case VALUE, SCALAR, START, END -> 0;
            case ELEMENTS, PIECES, CELLS -> 1;
            case NUMBER_ORDER, TEXT_ORDER -> 2;
            case PATHS, CONSTANT -> 3;
        };
    }

    private int variety(Key key) {
        return find(key.dimension()) instanceof PointTable table ? table.variety() : 0;
    }

    private long crowd(Key key) {
        Branch branch = find(key.dimension());
        return branch == null ? 0 : branch.crowd(key);
    }

    private Key orPresence(Key key, Term term, int depth) {
        Field field = key.dimension().field();
        if (branches.length < MOST_BRANCHES
                || find(key.dimension()) != null
                || key.reading() == Dimension.Reading.PATHS
                || field.source() == Field.Source.BODY) {
            return key;
        }
        Key presence = Key.presence(field);
        return term.cameBy(presence, depth) ? key : presence;
    }

    private @Nullable Branch find(Dimension dimension) {
        for (Branch branch : branches) {
            if (branch.dimension.equals(dimension)) {
                return branch;
            }
        }
        return null;
    }

    @Override
    public Bucket remove(Term term, int depth) {
        Branch branch = requireNonNull(find(term.key(depth).dimension()));
        branch.remove(term, depth);
        if (branch.isEmpty()) {
            branches = Splice.of(branches, Arrays.asList(branches).indexOf(branch), 1, new Branch[0]);
        }
        if (--size > Rows.MOST / 2) {
            return this;
        }
        List<Term> terms = new ArrayList<>();
        collect(terms);
        Bucket rows = Rows.EMPTY;
        for (Term each : terms) {
            rows = rows.add(each, depth);
        }
        return rows;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void collect(List<Term> terms) {
        for (Branch branch : branches) {
            branch.collect(terms);
        }
    }
}
