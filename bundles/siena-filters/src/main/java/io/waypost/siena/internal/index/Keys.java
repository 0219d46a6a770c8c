package io.waypost.siena.internal.index;

import io.waypost.filter.Constraint;
import io.waypost.filter.Field;
import io.waypost.filter.Operator;
import io.waypost.message.Value;
import io.waypost.siena.internal.index.Dimension.Reading;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The keys that follow from a conjunction of constraints. */
final class Keys {

    /** Every integer below this is a double too. */
    private static final double EXACT = 0x1p53;

    private final Interner<Dimension> interner;
    private final List<Key> keys = new ArrayList<>();
    private boolean exact = true;

    private Keys(Interner<Dimension> interner) {
        this.interner = interner;
    }

    static Keys of(List<Constraint> constraints, Interner<Dimension> interner) {
        Keys found = new Keys(interner);
        constraints.forEach(constraint -> found.exact &= found.add(constraint, constraints));
        found.addCells();
        found.keys.sort(
                Comparator.comparing((Key key) -> key.dimension().needsJson()).thenComparing(Key::reading));
        return found;
    }

    /** In the order of their readings, but those of a JSON body last. */
    Key[] toArray() {
        return keys.toArray(new Key[0]);
    }

    /** Whether a message that passes the keys is sure to pass the constraints. */
    boolean areExact() {
        return exact;
    }

    /** Returns whether its keys are exact. */
    private boolean add(Constraint constraint, List<Constraint> all) {
        Field field = constraint.field();
        Operator operator = constraint.operator();
        Value operand = constraint.value();
        boolean isBound = operator.isLowerBound() || operator.isUpperBound();
        if (operator == Operator.EQUAL) {
            return addPoint(field, operand.isScalar() ? Reading.SCALAR : Reading.VALUE, 0, operand);
        }
        if ((operator == Operator.STARTS_WITH || operator == Operator.ENDS_WITH) && operand.length() > 0) {
            return addPoint(
                    field, operator == Operator.STARTS_WITH ? Reading.START : Reading.END, operand.length(), operand);
        }
        if (isBound && operand.isNumber()) {
            boolean small = Math.abs(operand.number()) < EXACT;
            boolean strict = operator == Operator.LESS || operator == Operator.GREATER;
            addBound(dimension(field, Reading.NUMBER_ORDER, 0), constraint, strict && small ? 1 : 0);
            return small;
        }
        if (operator == Operator.HAS) {
            addPoint(field, Reading.ELEMENTS, 0, operand);
        } else if (operator == Operator.CONTAINS && operand.length() > 0) {
            addPieces(field, operand);
        } else if (isBound && operand.isTextOrBytes()) {
            addTextBound(constraint, all);
        } else if (field.source() != Field.Source.BODY) {
            add(Key.presence(field));
        }
        return false;
    }

    private void add(Key key) {
        if (!keys.contains(key)) {
            keys.add(key);
        }
    }

    private Dimension dimension(Field field, Reading reading, int length) {
        return interner.intern(new Dimension(field, reading, length));
    }

    /** Returns whether the point is the operand itself, and not a hash. */
    private boolean addPoint(Field field, Reading reading, int length, Value operand) {
        Dimension dimension = dimension(field, reading, length);
        long point = dimension.read(operand);
        add(Key.point(dimension, point));
        return point >= 0;
    }

    /**
     * Each length of piece costs a message a pass over its text, so lengths are rounded down to 1, 2, 3, 4, 6, 8, 12 and so
     * on. The first piece and the last still cover the whole operand.
     */
    private void addPieces(Field field, Value operand) {
        int top = Integer.highestOneBit(operand.length());
        Dimension dimension = dimension(field, Reading.PIECES, operand.length() & (top | top >> 1));
        add(Key.point(dimension, dimension.hash(operand, operand.from())));
        add(Key.point(dimension, dimension.hash(operand, operand.to() - dimension.length())));
    }

    /**
     * A tree of intervals sorts by one range alone, and would leave a message to try all the boxes in its strip. So each
     * closed range but the last also gets a point: the cell that it starts in, on a grid that is as coarse as it is wide.
     */
    private void addCells() {
        List<Key> closed = keys.stream()
                .filter(key -> key.reading() == Reading.NUMBER_ORDER && width(key) > 0 && Double.isFinite(width(key)))
                .toList();
        for (Key range : closed.subList(0, Math.max(0, closed.size() - 1))) {
            Dimension grid = dimension(range.dimension().field(), Reading.CELLS, Math.getExponent(width(range)) + 1);
            add(Key.point(grid, grid.cellOf(Dimension.numberAt(range.low()))));
        }
    }

    private static double width(Key range) {
        return Dimension.numberAt(range.high()) - Dimension.numberAt(range.low());
    }

    /** Between two texts lie only those that start as both do, such as with the same date. They differ after that. */
    private void addTextBound(Constraint bound, List<Constraint> all) {
        Value operand = bound.value();
        int shared = all.stream()
                .filter(other -> other.field().equals(bound.field())
                        && (bound.operator().isLowerBound()
                                ? other.operator().isUpperBound()
                                : other.operator().isLowerBound()))
                .mapToInt(other -> sharedStart(operand, other.value()))
                .max()
                .orElse(0);
        if (shared > 0) {
            addPoint(bound.field(), Reading.START, shared, operand);
        }
        addBound(dimension(bound.field(), Reading.TEXT_ORDER, shared), bound, 0);
    }

    private static int sharedStart(Value one, Value other) {
        if (one.compareWith(other) == Value.UNORDERED) {
            return 0;
        }
        int at = Arrays.mismatch(one.array(), one.from(), one.to(), other.array(), other.from(), other.to());
        return at < 0 ? one.length() : at;
    }

    /** Bounds in one dimension make one interval. {@code margin} is 1 to leave out the operand itself. */
    private void addBound(Dimension dimension, Constraint bound, int margin) {
        Key before = keys.stream()
                .filter(key -> key.dimension().equals(dimension))
                .findFirst()
                .orElseGet(() -> new Key(dimension, Dimension.ABSENT + 1, Long.MAX_VALUE));
        keys.remove(before);
        long at = dimension.read(bound.value());
        add(
                bound.operator().isLowerBound()
                        ? new Key(dimension, Math.max(before.low(), at + margin), before.high())
                        : new Key(dimension, before.low(), Math.min(before.high(), at - margin)));
    }
}
