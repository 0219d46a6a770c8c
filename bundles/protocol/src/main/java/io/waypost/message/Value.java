package io.waypost.message;

import static io.waypost.message.AttributeCodec.BYTES;
import static io.waypost.message.AttributeCodec.DOUBLE;
import static io.waypost.message.AttributeCodec.FALSE;
import static io.waypost.message.AttributeCodec.GROUP;
import static io.waypost.message.AttributeCodec.INTEGER;
import static io.waypost.message.AttributeCodec.LIST;
import static io.waypost.message.AttributeCodec.NULL;
import static io.waypost.message.AttributeCodec.TEXT;
import static io.waypost.message.AttributeCodec.TRUE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.bytes.RollingHash;
import io.waypost.text.Utf8;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One encoded value, read where it lies, and how it compares with others. It is pointed anew at each value, and is for
 * one thread at a time.
 */
public final class Value {

    /** What {@link #compareWith} gives for values of different types, for lists and groups, and for NaN. */
    public static final int UNORDERED = Integer.MIN_VALUE;

    /** What {@link #pack} gives for a value that it cannot hold. No packed value is negative. */
    public static final long TOO_LONG = -1;

    private static final byte[] NOTHING = {};

    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
    private static final int LONGEST_DECIMAL = 64;

    private byte[] array = NOTHING;
    private int tag;
    private int from;
    private int to;
    private boolean untyped;

    /** Takes anything that an attribute can hold. */
    public static Value of(@Nullable Object value) {
        ByteWriter out = new ByteWriter(16);
        encode(out, value);
        return new Value().pointAt(out.array(), 0);
    }

    /** Writes what {@link #pointAt} reads. */
    public static void encode(ByteWriter out, @Nullable Object value) {
        AttributeCodec.writeValue(out, value, 0);
    }

    /** Takes bytes that are known to be well formed. */
    public Value pointAt(byte[] bytes, int index) {
        use(bytes);
        tag = bytes[index];
        from = index + 1;
        switch (tag) {
            case INTEGER, DOUBLE -> to = from + Long.BYTES;
            case TEXT, BYTES -> pointAtSized(from);
            case LIST, GROUP -> {
                from += Integer.BYTES;
                to = from + ByteReader.intAt(bytes, index + 1);
            }
            default -> to = from;
        }
        return this;
    }

    /** Reads the name that precedes a value in a group, as text. */
    public Value pointAtName(byte[] bytes, int index) {
        use(bytes);
        tag = TEXT;
        pointAtSized(index);
        return this;
    }

    /** Reads a body as text, or as bytes if it is not UTF-8. */
    public Value pointAtBody(byte[] bytes, int start, int end) {
        use(bytes);
        tag = Utf8.isValid(bytes, start, end) ? TEXT : BYTES;
        from = start;
        to = end;
        return this;
    }

    private void pointAtSized(int index) {
        int at = index;
        int length = array[at] & 0x7F;
        for (int shift = 7; array[at++] < 0; shift += 7) {
            length |= (array[at] & 0x7F) << shift;
        }
        from = at;
        to = at + length;
    }

    /** Storing a reference costs the collector's barrier, and most values lie in the same array as the last. */
    @SuppressWarnings("ReferenceEquality") // It is the same array or another.
    private void use(byte[] bytes) {
        if (array != bytes) {
            array = bytes;
        }
    }

    /** Says whether any text that it is pointed at from now on is {@link Envelope#UNTYPED}. */
    public Value setUntyped(boolean isUntyped) {
        untyped = isUntyped;
        return this;
    }

    /** The number or boolean that untyped text spells, or else this value itself. */
    public Value scalar() {
        return untyped && tag == TEXT && length() <= LONGEST_DECIMAL ? spelled() : this;
    }

    private Value spelled() {
        String text = new String(array, from, length(), UTF_8);
        if (text.equals("true") || text.equals("false")) {
            return of(text.equals("true"));
        }
        if (!DECIMAL.matcher(text).matches()) {
            return this;
        }
        try {
            return of(Long.parseLong(text));
        } catch (NumberFormatException e) {
            return of(Double.parseDouble(text));
        }
    }

    /** Whether it is a number or a boolean. */
    public boolean isScalar() {
        return isNumber() || tag == FALSE || tag == TRUE;
    }

    /** A value to point at the elements of this list. */
    public Value newElement() {
        return new Value().setUntyped(untyped);
    }

    /** Lets go of the array, which may be large. */
    public void release() {
        array = NOTHING;
    }

    public byte[] array() {
        return array;
    }

    /** Where the content starts: the bytes of a text, the elements of a list, or the names and values of a group. */
    public int from() {
        return from;
    }

    /** Where the content ends, and the next value or name starts. */
    public int to() {
        return to;
    }

    public int length() {
        return to - from;
    }

    public boolean isNumber() {
        return tag == INTEGER || tag == DOUBLE;
    }

    public boolean isText() {
        return tag == TEXT;
    }

    public boolean isTextOrBytes() {
        return tag == TEXT || tag == BYTES;
    }

    public boolean isList() {
        return tag == LIST;
    }

    public boolean isGroup() {
        return tag == GROUP;
    }

    /** A number's nearest double. */
    public double number() {
        return tag == INTEGER ? (double) bits() : Double.longBitsToDouble(bits());
    }

    private long bits() {
        return ByteReader.longAt(array, from);
    }

    /** The type as a sentence names it. */
    public String typeName() {
        return switch (tag) {
            case NULL -> "null";
            case FALSE, TRUE -> "a boolean";
            case INTEGER, DOUBLE -> "a number";
            case TEXT -> "text";
            case BYTES -> "bytes";
            case LIST -> "a list";
            default -> "a group";
        };
    }

    /** The value as {@link Message#attributes} gives it. */
    public @Nullable Object decode() {
        ByteReader content = new ByteReader().wrap(array, from, to);
        return switch (tag) {
            case TEXT -> new String(array, from, length(), UTF_8);
            case BYTES -> content.readRest();
            case LIST -> AttributeCodec.readList(content, length());
            case GROUP -> AttributeCodec.readGroup(content, length());
            default -> AttributeCodec.readValue(content.wrap(array, from - 1, to));
        };
    }

    /** Returns -1, 0, 1 or {@link #UNORDERED}. Numbers compare exactly, and text as Java's strings do. */
    public int compareWith(Value other) {
        return switch (tag) {
            case NULL -> other.tag == NULL ? 0 : UNORDERED;
            case FALSE, TRUE -> other.tag == FALSE || other.tag == TRUE ? tag - other.tag : UNORDERED;
            case INTEGER, DOUBLE -> other.isNumber() ? compareNumbers(other) : UNORDERED;
            case TEXT, BYTES -> other.tag == tag ? compareContent(other) : compareAsScalar(other);
            default -> UNORDERED;
        };
    }

    private int compareAsScalar(Value other) {
        Value scalar = other.isScalar() ? scalar() : this;
        return scalar.isScalar() ? scalar.compareWith(other) : UNORDERED;
    }

    private int compareNumbers(Value other) {
        double mine = number();
        double theirs = other.number();
        if (mine != theirs) {
            return mine < theirs ? -1 : mine > theirs ? 1 : UNORDERED;
        }
        if (isWhole() && other.isWhole()) {
            return Long.compare(whole(), other.whole());
        }
        // If just one is an integer, it has been rounded up to 2^63.
        return tag - other.tag;
    }

    private boolean isWhole() {
        double number = number();
        return tag == INTEGER || (number < 0x1p63 && (double) (long) number == number);
    }

    private long whole() {
        return tag == INTEGER ? bits() : (long) number();
    }

    private int compareContent(Value other) {
        int at = Arrays.mismatch(array, from, to, other.array, other.from, other.to);
        if (at < 0 || at == length() || at == other.length()) {
            return Integer.compare(length(), other.length());
        }
        return Integer.compare(rankAt(at), other.rankAt(at));
    }

    /**
     * Where a byte of the content sorts, from 0 to 255. Java sorts the characters from U+E000 to U+FFFF after those beyond
     * them, so their first bytes move to two places that UTF-8 leaves free.
     */
    public int rankAt(int index) {
        int value = array[from + index] & 0xFF;
        return tag == TEXT && (value == 0xEE || value == 0xEF) ? value + 0x10 : value;
    }

    public boolean startsWith(Value part) {
        return canHold(part) && holdsAt(from, part);
    }

    public boolean endsWith(Value part) {
        return canHold(part) && holdsAt(to - part.length(), part);
    }

    /** Takes time in proportion to the two lengths, whatever the bytes. */
    public boolean contains(Value part) {
        if (!canHold(part)) {
            return false;
        }
        int length = part.length();
        long wanted = RollingHash.of(part.array, part.from, part.to);
        long weight = RollingHash.weight(length);
        long window = RollingHash.of(array, from, from + length);
        for (int at = from; window != wanted || !holdsAt(at, part); at++) {
            if (at + length == to) {
                return false;
            }
            window = RollingHash.slide(window, weight, array[at], array[at + length]);
        }
        return true;
    }

    private boolean canHold(Value part) {
        return isTextOrBytes() && tag == part.tag && length() >= part.length();
    }

    private boolean holdsAt(int index, Value part) {
        return Arrays.equals(array, index, index + part.length(), part.array, part.from, part.to);
    }

    /** Whether this is a list with an equal element. */
    public boolean has(Value wanted) {
        Value element = newElement();
        for (int at = from; isList() && at < to; at = element.to) {
            if (element.pointAt(array, at).compareWith(wanted) == 0) {
                return true;
            }
        }
        return false;
    }

    /** The same for equal values, such as 7 and 7.0. */
    public int hash() {
        if (isNumber()) {
            return RollingHash.spread(isWhole() ? whole() : bits());
        }
        return RollingHash.spread(RollingHash.extend(tag, array, from, to));
    }

    /**
     * A number that stands for this value and those equal to it alone, or {@link #TOO_LONG}. Null, booleans, integers of
     * up to 55 bits and text or bytes of up to 7 have one.
     */
    public long pack() {
        if (isNumber()) {
            return isWhole() && Math.abs(number()) < 0x1p54 ? (1L << 59) + whole() : TOO_LONG;
        }
        return isList() || isGroup() ? TOO_LONG : pack(from, length());
    }

    /** As {@link #pack()} for a part of text or bytes. */
    public long pack(int start, int length) {
        if (length >= Long.BYTES) {
            return TOO_LONG;
        }
        long packed = 0;
        for (int i = start; i < start + length; i++) {
            packed = (packed << Byte.SIZE) | (array[i] & 0xFF);
        }
        return ((tag + 1L) << 60) | ((long) length << 56) | packed;
    }

    /** Text that is the same for two values just if they are equal, or are lists or groups with the same bytes. */
    public String key() {
        if (isNumber()) {
            return isWhole() ? Long.toString(whole()) : Double.toString(number());
        }
        return (char) tag + new String(array, from, length(), ISO_8859_1);
    }
}
