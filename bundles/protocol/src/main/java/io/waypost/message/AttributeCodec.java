package io.waypost.message;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.text.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Attributes on the wire. Names stand in the order of their bytes, so that equal sets have equal bytes and the hub can
 * see that names are unique in one pass, with no table.
 *
 * <pre>
 * group = { name:text  value }
 * value = 0 (null) | 1 (false) | 2 (true) | 3 i64 | 4 f64 | 5 text | 6 bytes
 *       | 7 length:i32 { value } | 8 length:i32 group
 * </pre>
 */
final class AttributeCodec {

    static final int NULL = 0;
    static final int FALSE = 1;
    static final int TRUE = 2;
    static final int INTEGER = 3;
    static final int DOUBLE = 4;
    static final int TEXT = 5;
    static final int BYTES = 6;
    static final int LIST = 7;
    static final int GROUP = 8;

    private AttributeCodec() {}

    static byte[] encode(Map<String, ? extends @Nullable Object> attributes) {
        ByteWriter out = new ByteWriter();
        writeGroup(out, attributes, 0);
        return out.toArray();
    }

    private static void writeGroup(ByteWriter out, Map<?, ?> group, int depth) {
        Map<byte[], @Nullable Object> sorted = new TreeMap<>(Arrays::compareUnsigned);
        group.forEach((name, value) -> {
            if (!(name instanceof String text)) {
                throw ErrorCode.INVALID.because("An attribute's name must be text, and %s is not.".formatted(name));
            }
            sorted.put(Utf8.encode(text), value);
        });
        sorted.forEach((name, value) -> writeValue(out.writeSized(name), value, depth));
    }

    static void writeValue(ByteWriter out, @Nullable Object value, int depth) {
        if (value == null) {
            out.writeByte(NULL);
        } else if (value instanceof String text) {
            out.writeByte(TEXT).writeText(text);
        } else if (value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte) {
            out.writeByte(INTEGER).writeLong(((Number) value).longValue());
        } else if (value instanceof Double || value instanceof Float) {
            out.writeByte(DOUBLE).writeLong(Double.doubleToLongBits(((Number) value).doubleValue()));
        } else if (value instanceof Boolean truth) {
            out.writeByte(truth ? TRUE : FALSE);
        } else if (value instanceof byte[] bytes) {
            out.writeByte(BYTES).writeSized(bytes);
        } else if (value instanceof Collection<?> list) {
            writeNested(out, LIST, depth, () -> list.forEach(element -> writeValue(out, element, depth + 1)));
        } else if (value instanceof Map<?, ?> group) {
            writeNested(out, GROUP, depth, () -> writeGroup(out, group, depth + 1));
        } else {
            throw ErrorCode.INVALID.because(
                    "An attribute cannot hold a %s. Use text, a long, a double, a boolean, bytes, null, a list or a map."
                            .formatted(value.getClass().getName()));
        }
    }

    private static void writeNested(ByteWriter out, int tag, int depth, Runnable content) {
        checkNesting(depth, MessageLimits.DEEPEST_NESTING);
        int start = beginNested(out, tag);
        content.run();
        endNested(out, start);
    }

    /** Starts a list or group, and returns what {@link #endNested} needs. */
    static int beginNested(ByteWriter out, int tag) {
        return out.writeByte(tag).writeInt(0).size();
    }

    static void endNested(ByteWriter out, int start) {
        out.setInt(start - Integer.BYTES, out.size() - start);
    }

    /** Reads a group that has passed {@link #check}. */
    static Map<String, @Nullable Object> readGroup(ByteReader in, int length) {
        Map<String, @Nullable Object> group = new LinkedHashMap<>();
        int end = in.position() + length;
        while (in.position() < end) {
            group.put(in.readText(), readValue(in));
        }
        return Collections.unmodifiableMap(group);
    }

    static @Nullable Object readValue(ByteReader in) {
        int tag = in.readByte();
        return switch (tag) {
            case NULL -> null;
            case FALSE -> false;
            case TRUE -> true;
            case INTEGER -> in.readLong();
            case DOUBLE -> Double.longBitsToDouble(in.readLong());
            case TEXT -> in.readText();
            case BYTES -> in.readSized();
            case LIST -> readList(in, in.readInt());
            case GROUP -> readGroup(in, in.readInt());
            default -> throw unknown(tag);
        };
    }

    static List<@Nullable Object> readList(ByteReader in, int length) {
        List<@Nullable Object> list = new ArrayList<>();
        int end = in.position() + length;
        while (in.position() < end) {
            list.add(readValue(in));
        }
        return Collections.unmodifiableList(list);
    }

    static boolean holdsBytes(@Nullable Object value) {
        if (value instanceof Map<?, ?> group) {
            return holdsBytes(group.values());
        }
        if (value instanceof Collection<?> list) {
            for (Object element : list) {
                if (holdsBytes(element)) {
                    return true;
                }
            }
        }
        return value instanceof byte[];
    }

    static void check(ByteReader in, int length, MessageLimits limits) {
        checkContent(in, length, true, 0, 0, limits);
    }

    /** Returns the count of attributes seen so far. */
    private static int checkContent(
            ByteReader in, int length, boolean named, int depth, int before, MessageLimits limits) {
        int start = in.position();
        int count = before;
        int previousFrom = -1;
        int previousTo = -1;
        while (in.position() - start < length) {
            if (named) {
                int from = checkText(in);
                if (previousFrom >= 0
                        && Arrays.compareUnsigned(in.array(), previousFrom, previousTo, in.array(), from, in.position())
                                >= 0) {
                    throw ErrorCode.PROTOCOL.because("Attribute names must be unique and in the order of their bytes.");
                }
                previousFrom = from;
                previousTo = in.position();
                if (++count > limits.attributes()) {
                    throw ErrorCode.LIMIT.because(
                            "A message may have %d attributes (maxAttributes).".formatted(limits.attributes()));
                }
            }
            int tag = in.readByte();
            switch (tag) {
                case NULL, FALSE, TRUE -> {}
                case INTEGER, DOUBLE -> in.skip(Long.BYTES);
                case TEXT -> checkText(in);
                case BYTES -> in.skipSized();
                case LIST, GROUP -> {
                    checkNesting(depth, limits.nesting());
                    count = checkContent(in, in.readInt(), tag == GROUP, depth + 1, count, limits);
                }
                default -> throw unknown(tag);
            }
        }
        if (in.position() - start != length) {
            throw ErrorCode.PROTOCOL.because("An attribute runs past the end of its list or group.");
        }
        return count;
    }

    private static int checkText(ByteReader in) {
        int from = in.skipSized();
        if (!Utf8.isValid(in.array(), from, in.position())) {
            throw ErrorCode.PROTOCOL.because("Text in an attribute is not UTF-8.");
        }
        return from;
    }

    private static void checkNesting(int depth, int limit) {
        if (depth >= limit) {
            throw ErrorCode.LIMIT.because("Lists and groups may nest %d deep (maxNesting).".formatted(limit));
        }
    }

    private static WaypostException unknown(int tag) {
        return ErrorCode.PROTOCOL.because("%d is not a type of attribute.".formatted(tag));
    }
}
