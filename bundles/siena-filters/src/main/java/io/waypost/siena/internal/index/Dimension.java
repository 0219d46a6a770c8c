package io.waypost.siena.internal.index;

import io.waypost.bytes.RollingHash;
import io.waypost.filter.Content;
import io.waypost.filter.Field;
import io.waypost.message.Value;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A way to read numbers from a message, so that every kind of constraint becomes a {@link Key}: a point or an interval in
 * some dimension.
 */
final class Dimension {

    /** What a message without a fitting value reads as. No key holds it. */
    static final long ABSENT = Long.MIN_VALUE;

    /** Where terms without keys go. */
    static final Dimension ALWAYS = new Dimension(Field.attribute(""), Reading.CONSTANT, 0);

    private static final Dimension ATTRIBUTE_PATHS = new Dimension(Field.attribute(""), Reading.PATHS, 0);
    private static final Dimension JSON_PATHS = new Dimension(Field.of("body."), Reading.PATHS, 0);

    /** In the order in which they are preferred as a way into the index. */
    enum Reading {
        /** The value itself if it is short, and otherwise its hash. */
        VALUE,
        /** The same, with untyped text as the number or boolean that it spells. */
        SCALAR,
        /** The same of its first bytes. */
        START,
        /** The same of its last bytes. */
        END,
        /** The hash of each element of a list. */
        ELEMENTS,
        /** The hash of each run of bytes. */
        PIECES,
        /** The cell of a grid that a number is in, and the one before: where a range no wider than a cell must start. */
        CELLS,
        /** A number, such that order is kept. */
        NUMBER_ORDER,
        /** Seven bytes of a text, such that order is kept. */
        TEXT_ORDER,
        /** The hash of each path that the field's source has. */
        PATHS,
        CONSTANT;

        /** Whether a message reads as many numbers, and not one. */
        boolean isMultiple() {
            return this == ELEMENTS || this == PIECES || this == CELLS || this == PATHS;
        }

        /** Whether keys are intervals, and not points. */
        boolean isOrdered() {
            return this == NUMBER_ORDER || this == TEXT_ORDER || this == CONSTANT;
        }
    }

    private final Field field;
    private final Reading reading;
    private final int length;
    private final int hashCode;

    /** {@code length} is the bytes that the reading takes, or for {@link Reading#TEXT_ORDER} passes over. A cell is 2 to that power. */
    Dimension(Field field, Reading reading, int length) {
        this.field = field;
        this.reading = reading;
        this.length = length;
        this.hashCode = field.pathHash() + reading.name().hashCode() + 11 * length;
    }

    Field field() {
        return field;
    }

    boolean needsJson() {
        return field.source() == Field.Source.JSON;
    }

    Reading reading() {
        return reading;
    }

    int length() {
        return length;
    }

    /** Takes a field of the attributes or of a JSON body. */
    static Dimension pathsBeside(Field field) {
        return field.source() == Field.Source.JSON ? JSON_PATHS : ATTRIBUTE_PATHS;
    }

    /** For a dimension that is not multiple. */
    long read(Content content) {
        if (reading == Reading.CONSTANT) {
            return 0;
        }
        Value value = content.find(field);
        return value == null ? ABSENT : read(value);
    }

    long read(Value value) {
        boolean fits = value.isTextOrBytes() && value.length() >= length;
        return switch (reading) {
            case START -> fits ? part(value, value.from()) : ABSENT;
            case END -> fits ? part(value, value.to() - length) : ABSENT;
            case SCALAR -> whole(value.scalar());
            case NUMBER_ORDER -> orderOf(value.scalar());
            case TEXT_ORDER -> fits ? orderOfText(value) : ABSENT;
            case ELEMENTS -> value.hash();
            default -> whole(value);
        };
    }

    private static long whole(Value value) {
        long packed = value.pack();
        return packed != Value.TOO_LONG ? packed : value.isList() || value.isGroup() ? ABSENT : inexact(value.hash());
    }

    private long part(Value value, int from) {
        long packed = value.pack(from, length);
        return packed != Value.TOO_LONG ? packed : inexact(hash(value, from));
    }

    /** Is negative, as no packed value is. */
    private static long inexact(int hash) {
        return hash | (-1L << Integer.SIZE);
    }

    int hash(Value value, int from) {
        return RollingHash.spread(RollingHash.of(value.array(), from, from + length));
    }

    private static long orderOf(Value value) {
        return value.isNumber() ? orderOfNumber(value.number()) : ABSENT;
    }

    private static long orderOfNumber(double number) {
        // Adding zero turns -0.0 into 0.0.
        long bits = Double.doubleToRawLongBits(number + 0.0);
        return Double.isNaN(number) ? ABSENT : bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    /** Undoes {@link Reading#NUMBER_ORDER}. An open end gives NaN. */
    static double numberAt(long order) {
        return Double.longBitsToDouble(order < 0 ? order ^ Long.MAX_VALUE : order);
    }

    private long orderOfText(Value value) {
        long order = 0;
        for (int i = length; i < length + Long.BYTES - 1; i++) {
            order = order << Byte.SIZE | (i < value.length() ? value.rankAt(i) : 0);
        }
        return order;
    }

    /** For a dimension that is multiple. The consumer may use the content. */
    void readEach(Content content, IntConsumer each) {
        if (reading == Reading.PATHS) {
            content.pathHashes(field.source(), each);
            return;
        }
        Value value = content.find(field);
        if (value != null && reading == Reading.ELEMENTS && value.isList()) {
            readElements(value.newElement(), value.array(), value.from(), value.to(), each);
        } else if (value != null && reading == Reading.PIECES && value.isTextOrBytes() && value.length() >= length) {
            readPieces(value.array(), value.from(), value.to(), each);
        } else if (value != null && reading == Reading.CELLS && value.scalar().isNumber()) {
            int cell = cellOf(value.scalar().number());
            each.accept(cell);
            each.accept(cell - 1);
        }
    }

    /** Wraps around, which only makes far cells share a bucket. */
    int cellOf(double number) {
        return (int) (long) Math.floor(Math.scalb(number, -length));
    }

    private static void readElements(Value element, byte[] bytes, int from, int to, IntConsumer each) {
        for (int at = from; at < to; at = element.to()) {
            each.accept(element.pointAt(bytes, at).hash());
            if (element.isText() && element.scalar().isScalar()) {
                each.accept(element.scalar().hash());
            }
        }
    }

    private void readPieces(byte[] bytes, int from, int to, IntConsumer each) {
        long weight = RollingHash.weight(length);
        long window = RollingHash.of(bytes, from, from + length);
        each.accept(RollingHash.spread(window));
        for (int at = from + length; at < to; at++) {
            window = RollingHash.slide(window, weight, bytes[at - length], bytes[at]);
            each.accept(RollingHash.spread(window));
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Dimension that
                && reading == that.reading
                && length == that.length
                && field.equals(that.field);
    }

    @Override
    public int hashCode() {
        return hashCode;
    }
}
