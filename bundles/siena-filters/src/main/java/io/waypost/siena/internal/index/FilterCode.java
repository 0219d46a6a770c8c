package io.waypost.siena.internal.index;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.filter.Constraint;
import io.waypost.filter.Content;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import io.waypost.filter.Operator;
import io.waypost.message.Value;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A filter flattened into one array, which is a fifth of the size of its tree and is read with one cache miss. Any thread
 * may run it.
 *
 * <pre>
 * node = length:i32  ( ALL { node } | ANY { node } | NOT node
 *                    | operator:u8 field:i32 operand
 *                    | ONE_OF field:i32 count:i32 { hash:i32 offset:i32 } { operand } )     sorted by hash
 * </pre>
 */
public class FilterCode {

    private static final Operator[] OPERATORS = Operator.values();
    private static final int ALL = -1;
    private static final int ANY = -2;
    private static final int NOT = -3;
    private static final int ONE_OF = -4;

    private static final int KIND = Integer.BYTES;
    private static final int CHILDREN = KIND + 1;
    private static final int FIELD = KIND + 1;
    private static final int OPERAND = FIELD + Integer.BYTES;
    private static final int CHOICES = OPERAND + Integer.BYTES;
    private static final int CHOICE_BYTES = 2 * Integer.BYTES;

    private final byte[] code;
    private final List<Field> fields;

    /** {@code interner} lets filters on the same fields share one list of them. */
    public FilterCode(Filter filter, UnaryOperator<List<Field>> interner) {
        ByteWriter out = new ByteWriter();
        Map<Field, Integer> numbers = new LinkedHashMap<>();
        write(filter, out, field -> numbers.computeIfAbsent(field, none -> numbers.size()));
        code = out.toArray();
        fields = interner.apply(List.copyOf(numbers.keySet()));
    }

    @SuppressWarnings("EnumOrdinal") // The code never leaves this process.
    private static void write(Filter filter, ByteWriter out, ToIntFunction<Field> numbers) {
        int start = out.writeInt(0).size() - KIND;
        if (filter instanceof Constraint constraint) {
            out.writeByte(constraint.operator().ordinal()).writeInt(numbers.applyAsInt(constraint.field()));
            Value.encode(out, constraint.attributeValue());
        } else if (filter instanceof Filter.Not not) {
            write(not.part(), out.writeByte(NOT), numbers);
        } else if (filter instanceof Filter.All all) {
            out.writeByte(ALL);
            all.parts().forEach(part -> write(part, out, numbers));
        } else if (filter instanceof Filter.Any any) {
            Optional<Field> listed = any.listedField();
            if (listed.isPresent()) {
                writeChoices(any.parts(), out.writeByte(ONE_OF).writeInt(numbers.applyAsInt(listed.get())));
            } else {
                out.writeByte(ANY);
                any.parts().forEach(part -> write(part, out, numbers));
            }
        }
        out.setInt(start, out.size() - start);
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

    /** About how much heap it takes. Fields are usually shared, and count for less than they would alone. */
    public long weight() {
        return 48L + code.length + 48L * fields.size();
    }

    /** {@code operand} is the caller's to lend. */
    public final boolean matches(Content content, Value operand) {
        return holds(0, content, operand);
    }

    private boolean holds(int node, Content content, Value operand) {
        int kind = code[node + KIND];
        if (kind >= 0) {
            return OPERATORS[kind].holds(find(node, content), operand.pointAt(code, node + OPERAND));
        }
        if (kind == NOT) {
            return !holds(node + CHILDREN, content, operand);
        }
        if (kind == ONE_OF) {
            Value actual = find(node, content);
            return actual != null && isChoice(node, actual, operand);
        }
        boolean decisive = kind == ANY;
        int end = node + intAt(node);
        for (int child = node + CHILDREN; child < end; child += intAt(child)) {
            if (holds(child, content, operand) == decisive) {
                return decisive;
            }
        }
        return !decisive;
    }

    private @Nullable Value find(int node, Content content) {
        return content.find(fields.get(intAt(node + FIELD)));
    }

    private boolean isChoice(int node, Value actual, Value operand) {
        int hash = actual.hash();
        int count = intAt(node + OPERAND);
        int low = 0;
        for (int high = count; low < high; ) {
            int middle = (low + high) >>> 1;
            if (intAt(node + CHOICES + middle * CHOICE_BYTES) < hash) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        int end = node + CHOICES + count * CHOICE_BYTES;
        for (int at = node + CHOICES + low * CHOICE_BYTES; at < end && intAt(at) == hash; at += CHOICE_BYTES) {
            if (Operator.EQUAL.holds(actual, operand.pointAt(code, intAt(at + Integer.BYTES)))) {
                return true;
            }
        }
        return false;
    }

    private int intAt(int index) {
        return ByteReader.intAt(code, index);
    }
}
