package io.waypost.filter;

import io.waypost.ErrorCode;
import io.waypost.message.Value;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * One test of one field.
 *
 * @param operand a {@code String}, {@code Long}, {@code Double}, {@code Boolean}, {@link Bytes} or null. Smaller numbers
 *     are widened, and a {@code byte[]} is copied
 */
public record Constraint(
        Field field, Operator operator, @Nullable Object operand) implements Filter {

    /** Bytes as an operand. */
    public record Bytes(String hex) {

        public Bytes {
            hex = HexFormat.of().formatHex(HexFormat.of().parseHex(hex));
        }
    }

    public Constraint {
        operand = operator == Operator.EXISTS ? null : normalize(operand);
        if (operator.isSearch() && !(operand instanceof String || operand instanceof Bytes)) {
            throw ErrorCode.INVALID.because(
                    "\"%s\" takes text or bytes, and %s is neither.".formatted(operator, operand));
        }
    }

    private static @Nullable Object normalize(@Nullable Object operand) {
        if (operand instanceof Integer || operand instanceof Short || operand instanceof Byte) {
            return ((Number) operand).longValue();
        }
        if (operand instanceof Double || operand instanceof Float) {
            double number = ((Number) operand).doubleValue();
            if (Double.isNaN(number)) {
                throw ErrorCode.INVALID.because("A filter cannot compare with NaN, which equals nothing.");
            }
            return number;
        }
        if (operand instanceof byte[] bytes) {
            return new Bytes(HexFormat.of().formatHex(bytes));
        }
        if (operand == null
                || operand instanceof String
                || operand instanceof Long
                || operand instanceof Boolean
                || operand instanceof Bytes) {
            return operand;
        }
        throw ErrorCode.INVALID.because(
                "A filter cannot compare with a %s. Use text, a long, a double, a boolean, bytes or null."
                        .formatted(operand.getClass().getName()));
    }

    /** The operand as an attribute would hold it. */
    public @Nullable Object attributeValue() {
        return operand instanceof Bytes bytes ? HexFormat.of().parseHex(bytes.hex) : operand;
    }

    /** The operand, encoded anew. */
    public Value value() {
        return Value.of(attributeValue());
    }

    @Override
    public String toString() {
        return FilterText.of(this);
    }
}
