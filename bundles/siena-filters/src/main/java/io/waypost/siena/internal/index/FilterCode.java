package io.waypost.siena.internal.index;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.filter.Constraint;
import io.waypost.filter.Content;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import io.waypost.filter.Operator;
import io.waypost.message.Value;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A filter flattened into one array, which is a fifth of the size of its tree and fits a cache line or two. Any thread
 * may run it.
 *
 * <pre>
 * node = operator:u8  field:u16  operand
 *      | NOT length:i32 node | ALL length:i32 { node } | ANY length:i32 { node }
 *      | ONE_OF length:i32  field:u16  count:i32 { hash:i32 offset:i32 } { operand }        sorted by hash
 * </pre>
 */
public final class FilterCode {

    private static final Operator[] OPERATORS = Operator.values();
    private static final int ALL = -1;
    private static final int ANY = -2;
    private static final int NOT = -3;
    private static final int ONE_OF = -4;

    private static final int LENGTH = 1;
    private static final int CONTENT = LENGTH + Integer.BYTES;
    private static final int FIELD_BYTES = 2;
    private static final int CHOICE_BYTES = 2 * Integer.BYTES;

    final byte[] code;
    final List<Field> fields;

    /** The first filter on some fields pays for them and their dimensions, and later ones for a share. */
    private final boolean ownsFields;

    /** {@code interner} lets filters on the same fields share one list of them. */
    @SuppressWarnings("ReferenceEquality")
    FilterCode(Filter filter, Interner<List<Field>> interner) {
        ByteWriter out = new ByteWriter();
        Map<Field, Integer> numbers = new LinkedHashMap<>();
        write(filter, out, field -> {
            int number = numbers.computeIfAbsent(field, none -> numbers.size());
            out.writeByte(number >>> Byte.SIZE).writeByte(number);
        });
        if (numbers.size() > 1 << Short.SIZE) {
            throw ErrorCode.LIMIT.because("A filter may name %d fields.".formatted(1 << Short.SIZE));
        }
        code = out.toArray();
        List<Field> own = List.copyOf(numbers.keySet());
        fields = interner.intern(own);
        ownsFields = fields == own;
    }

    @SuppressWarnings("EnumOrdinal") // The code never leaves this process.
    private static void write(Filter filter, ByteWriter out, Consumer<Field> fieldWriter) {
        int start = out.size();
        switch (filter) {
            case Constraint constraint -> {
                out.writeByte(constraint.operator().ordinal());
                fieldWriter.accept(constraint.field());
                Value.encode(out, constraint.attributeValue());
                return;
            }
            case Filter.Not(Filter part) -> write(part, out.writeByte(NOT).writeInt(0), fieldWriter);
            case Filter.All(List<Filter> parts) ->
                writeParts(parts, out.writeByte(ALL).writeInt(0), fieldWriter);
            case Filter.Any any -> {
                Optional<Field> listed = any.listedField();
                out.writeByte(listed.isPresent() ? ONE_OF : ANY).writeInt(0);
                if (listed.isPresent()) {
                    fieldWriter.accept(listed.get());
                    writeChoices(any.parts(), out);
                } else {
                    writeParts(any.parts(), out, fieldWriter);
                }
            }
        }
        out.setInt(start + LENGTH, out.size() - start);
    }

    /** Those that need the body parsed come last, since the others may settle the matter. */
    private static void writeParts(List<Filter> parts, ByteWriter out, Consumer<Field> fieldWriter) {
        parts.stream()
                .sorted(Comparator.comparing(
                        part -> part.constraints().anyMatch(each -> each.field().source() == Field.Source.JSON)))
                .forEachOrdered(part -> write(part, out, fieldWriter));
    }

    private static void writeChoices(List<Filter> equalities, ByteWriter out) {
        ByteWriter operands = new ByteWriter();
        int first = out.size() + Integer.BYTES + equalities.size() * CHOICE_BYTES;
        long[] choices = new long[equalities.size()];
        for (int i = 0; i < choices.length; i++) {
            Constraint equality = (Constraint) equalities.get(i);
            choices[i] = (long) equality.value().hash() << Integer.SIZE | (first + operands.size());
            Value.encode(operands, equality.attributeValue());
        }
        Arrays.sort(choices);
        out.writeInt(choices.length);
        Arrays.stream(choices).forEach(out::writeLong);
        out.write(operands.array(), 0, operands.size());
    }

    /** About how much heap it takes. */
    public long weight() {
        return 48L + code.length + (ownsFields ? 400L : 48L) * fields.size();
    }

    /** {@code operand} is the caller's to lend. */
    public boolean matches(Content content, Value operand) {
        return holds(code, fields, 0, content, operand);
    }

    /** Runs a node. It takes the parts, so that an index can hold them and need not fetch this object too. */
    static boolean holds(byte[] code, List<Field> fields, int node, Content content, Value operand) {
        int kind = code[node];
        if (kind >= 0) {
            return passes(code, fields, node, content, operand);
        }
        if (kind == NOT) {
            return !holds(code, fields, node + CONTENT, content, operand);
        }
        if (kind == ONE_OF) {
            Value actual = content.find(fieldAt(code, fields, node + CONTENT));
            int choices = node + CONTENT + FIELD_BYTES;
            return actual != null
                    && (isChoice(code, choices, actual, operand)
                            || (actual.isText()
                                    && actual.scalar().isScalar()
                                    && isChoice(code, choices, actual.scalar(), operand)));
        }
        boolean decisive = kind == ANY;
        int end = endOf(code, node);
        int child = node + CONTENT;
        while (child < end) {
            boolean isConstraint = code[child] >= 0;
            if (decisive
                    == (isConstraint
                            ? passes(code, fields, child, content, operand)
                            : holds(code, fields, child, content, operand))) {
                return decisive;
            }
            child = isConstraint ? operand.to() : endOf(code, child);
        }
        return !decisive;
    }

    /** Leaves {@code operand} at the constraint's, which ends the node. */
    private static boolean passes(byte[] code, List<Field> fields, int node, Content content, Value operand) {
        return OPERATORS[code[node]].holds(
                content.find(fieldAt(code, fields, node + 1)), operand.pointAt(code, node + 1 + FIELD_BYTES));
    }

    private static int endOf(byte[] code, int node) {
        return node + ByteReader.intAt(code, node + LENGTH);
    }

    private static Field fieldAt(byte[] code, List<Field> fields, int index) {
        return fields.get(((code[index] & 0xFF) << Byte.SIZE) | (code[index + 1] & 0xFF));
    }

    private static boolean isChoice(byte[] code, int countAt, Value actual, Value operand) {
        int hash = actual.hash();
        int count = ByteReader.intAt(code, countAt);
        int choices = countAt + Integer.BYTES;
        int low = 0;
        for (int high = count; low < high; ) {
            int middle = (low + high) >>> 1;
            if (ByteReader.intAt(code, choices + middle * CHOICE_BYTES) < hash) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        int end = choices + count * CHOICE_BYTES;
        for (int at = choices + low * CHOICE_BYTES;
                at < end && ByteReader.intAt(code, at) == hash;
                at += CHOICE_BYTES) {
            if (Operator.EQUAL.holds(actual, operand.pointAt(code, ByteReader.intAt(code, at + Integer.BYTES)))) {
                return true;
            }
        }
        return false;
    }
}
