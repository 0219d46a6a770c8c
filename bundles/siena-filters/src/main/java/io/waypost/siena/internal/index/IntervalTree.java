package io.waypost.siena.internal.index;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Terms by an interval each: a B-tree in the order of their low ends, in which each child's highest end stands beside it.
 * A search enters only children that reach its point. A change copies the nodes on its way and leaves the old ones to
 * whoever is reading them.
 */
final class IntervalTree extends Branch {

    private static final int WIDEST = 32;

    /** A subtree, which never changes. */
    sealed interface Node permits Rows, Inner {

        /** How many rows or children it has itself. */
        int size();

        Node insertSorted(Term term, int depth);

        Node remove(Term term, int depth);

        Node slice(int from, int to);

        Term first();

        long low();

        long high();

        void match(long point, Probe probe);

        /** About how many intervals hold the point. */
        long estimate(long point);

        void collect(List<Term> terms);
    }

    private volatile Node root = Rows.EMPTY;

    IntervalTree(Dimension dimension) {
        super(dimension);
    }

    @Override
    void match(Probe probe) {
        root.match(probe.read(dimension), probe);
    }

    @Override
    void add(Term term, int depth) {
        Node[] parts = split(root.insertSorted(term, depth));
        root = parts.length == 1 ? parts[0] : Inner.EMPTY.replace(0, 0, parts);
    }

    @Override
    void remove(Term term, int depth) {
        Node left = root.remove(term, depth);
        while (left instanceof Inner inner && inner.size() == 1) {
            left = inner.children[0];
        }
        root = left;
    }

    @Override
    boolean isEmpty() {
        return root.size() == 0;
    }

    @Override
    void collect(List<Term> terms) {
        root.collect(terms);
    }

    @Override
    long crowd(Key key) {
        // An open end is far from any real value, so the other end stands for the interval.
        boolean openBelow = key.low() == Dimension.ABSENT + 1;
        return root.estimate(
                openBelow ? key.high() : key.high() == Long.MAX_VALUE ? key.low() : key.low() / 2 + key.high() / 2);
    }

    /** Returns what takes a changed node's place: nothing, itself or its halves. */
    private static Node[] split(Node node) {
        int size = node.size();
        if (size > WIDEST) {
            return new Node[] {node.slice(0, size / 2), node.slice(size / 2, size)};
        }
        return size == 0 ? new Node[0] : new Node[] {node};
    }

    /** How many of some sorted terms do not come after this one. */
    static int placeOf(Term term, int depth, int count, IntFunction<Term> sorted) {
        Key key = term.key(depth);
        int low = 0;
        for (int high = count; low < high; ) {
            int middle = (low + high) >>> 1;
            Term other = sorted.apply(middle);
            int order = Long.compare(other.key(depth).low(), key.low());
            order = order != 0 ? order : Long.compare(other.key(depth).high(), key.high());
            if (order < 0 || (order == 0 && other.serial <= term.serial)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Takes rows of that width which start with a low end and a high end. */
    static long highest(long[] bounds, int width) {
        long highest = Long.MIN_VALUE;
        for (int at = 1; at < bounds.length; at += width) {
            highest = Math.max(highest, bounds[at]);
        }
        return highest;
    }

    /** The positions of the rows that hold a point. */
    static int[] holding(long[] bounds, int width, long point) {
        return IntStream.range(0, bounds.length / width)
                .filter(row -> bounds[row * width] <= point && point <= bounds[row * width + 1])
                .toArray();
    }

    static final class Inner implements Node {

        private static final Inner EMPTY = new Inner(new long[0], new Node[0]);

        /** For each child, its lowest low end and its highest high end. */
        private final long[] bounds;

        private final Node[] children;

        private Inner(long[] bounds, Node[] children) {
            this.bounds = bounds;
            this.children = children;
        }

        @Override
        public void match(long point, Probe probe) {
            for (int at = 0; at < bounds.length && bounds[at] <= point; at += 2) {
                if (point <= bounds[at + 1]) {
                    children[at / 2].match(point, probe);
                }
            }
        }

        /** Follows one of the children that reach the point, and takes the others to be like it. */
        @Override
        public long estimate(long point) {
            int[] reaching = holding(bounds, 2, point);
            return reaching.length == 0 ? 0 : reaching.length * children[reaching[reaching.length / 2]].estimate(point);
        }

        @Override
        public Node insertSorted(Term term, int depth) {
            int child = childOf(term, depth);
            return replace(child, 1, split(children[child].insertSorted(term, depth)));
        }

        @Override
        public Node remove(Term term, int depth) {
            int child = childOf(term, depth);
            return replace(child, 1, split(children[child].remove(term, depth)));
        }

        private int childOf(Term term, int depth) {
            return Math.max(0, placeOf(term, depth, size(), child -> children[child].first()) - 1);
        }

        private Inner replace(int child, int removed, Node[] added) {
            long[] ends = new long[2 * added.length];
            for (int i = 0; i < added.length; i++) {
                ends[2 * i] = added[i].low();
                ends[2 * i + 1] = added[i].high();
            }
            return new Inner(
                    Splice.of(bounds, 2 * child, 2 * removed, ends), Splice.of(children, child, removed, added));
        }

        @Override
        public Node slice(int from, int to) {
            return new Inner(Arrays.copyOfRange(bounds, 2 * from, 2 * to), Arrays.copyOfRange(children, from, to));
        }

        @Override
        public int size() {
            return children.length;
        }

        @Override
        public Term first() {
            return children[0].first();
        }

        @Override
        public long low() {
            return bounds[0];
        }

        @Override
        public long high() {
            return highest(bounds, 2);
        }

        @Override
        public void collect(List<Term> terms) {
            for (Node child : children) {
                child.collect(terms);
            }
        }
    }
}
