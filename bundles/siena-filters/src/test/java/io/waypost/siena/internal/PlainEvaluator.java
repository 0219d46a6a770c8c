package io.waypost.siena.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.waypost.filter.Constraint;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import io.waypost.filter.Operator;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What the documentation says that filters mean, over decoded values, and sharing no logic with the product. */
final class PlainEvaluator {

    private final Map<Field, Object> values = new HashMap<>();

    PlainEvaluator(Message message) {
        flatten(message.attributes(), "", Field::attribute);
        values.put(Field.of("body"), message.hasTextBody() ? message.text() : message.body());
        if (message.hasTextBody() && message.text().startsWith("{")) {
            flatten(MessageJson.readAttributes(message.body()), "body.", Field::of);
        }
    }

    private void flatten(Map<?, ?> group, String prefix, Function<String, Field> fields) {
        group.forEach((name, value) -> {
            values.put(fields.apply(prefix + name), value);
            if (value instanceof Map<?, ?> nested) {
                flatten(nested, prefix + name + ".", fields);
            }
        });
    }

    boolean matches(Filter filter) {
        if (filter instanceof Filter.All all) {
            return all.parts().stream().allMatch(this::matches);
        }
        if (filter instanceof Filter.Any any) {
            return any.parts().stream().anyMatch(this::matches);
        }
        if (filter instanceof Filter.Not not) {
            return !matches(not.part());
        }
        Constraint constraint = (Constraint) filter;
        return values.containsKey(constraint.field())
                && holds(values.get(constraint.field()), constraint.operator(), constraint.attributeValue());
    }

    private static boolean holds(Object actual, Operator operator, Object operand) {
        Integer order = compare(actual, operand);
        return switch (operator) {
            case EXISTS -> true;
            case NOT_EQUAL -> order == null || order != 0;
            case HAS ->
                actual instanceof List<?> list
                        && list.stream().anyMatch(element -> holds(element, Operator.EQUAL, operand));
            case EQUAL -> order != null && order == 0;
            case LESS -> order != null && order < 0;
            case AT_MOST -> order != null && order <= 0;
            case GREATER -> order != null && order > 0;
            case AT_LEAST -> order != null && order >= 0;
            case STARTS_WITH -> order != null && text(actual).startsWith(text(operand));
            case ENDS_WITH -> order != null && text(actual).endsWith(text(operand));
            case CONTAINS -> order != null && text(actual).contains(text(operand));
        };
    }

    private static String text(Object value) {
        return value instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : (String) value;
    }

    private static Integer compare(Object one, Object other) {
        if (one == null || other == null) {
            return one == other ? (Integer) 0 : null;
        }
        if (one instanceof Number left && other instanceof Number right) {
            return Double.isNaN(left.doubleValue())
                    ? null
                    : (Integer) exact(left).compareTo(exact(right));
        }
        if (one.getClass() != other.getClass()) {
            return null;
        }
        return one instanceof Boolean truth
                ? truth.compareTo((Boolean) other)
                : text(one).compareTo(text(other));
    }

    private static BigDecimal exact(Number number) {
        if (number instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        }
        double value = number.doubleValue();
        return Double.isInfinite(value) ? new BigDecimal(value > 0 ? "1e400" : "-1e400") : new BigDecimal(value);
    }
}
