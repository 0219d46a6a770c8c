package io.waypost.filter;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text form. Words are in any case, but for names and {@code body}.
 *
 * <pre>
 * filter     = [ any ]
 * any        = all { "or" all }
 * all        = part { "and" part }
 * part       = "not" part | "(" any ")" | "true" | "false" | field comparison
 * comparison = symbol value | [ "not" ] phrase
 * phrase     = "exists" | "in" "(" value { "," value } ")" | "between" value "and" value
 *            | ( "starts with" | "ends with" | "contains" | "has" ) value
 * field      = name { "." name }
 * </pre>
 */
final class FilterParser {

    private static final int DEEPEST_NESTING = 32;

    /** Longer symbols come before those that they start with. */
    private static final List<Map.Entry<String, Operator>> SYMBOLS = List.of(
            Map.entry("==", Operator.EQUAL),
            Map.entry("!=", Operator.NOT_EQUAL),
            Map.entry("<>", Operator.NOT_EQUAL),
            Map.entry("<=", Operator.AT_MOST),
            Map.entry(">=", Operator.AT_LEAST),
            Map.entry("=", Operator.EQUAL),
            Map.entry("<", Operator.LESS),
            Map.entry(">", Operator.GREATER));

    private final FilterScanner in;
    private int depth;

    FilterParser(String text) {
        in = new FilterScanner(text);
    }

    Filter parseFilter() {
        return in.isAtEnd() ? Filter.everything() : whole(any(), "\"and\", \"or\" or the end");
    }

    Field parseField() {
        return whole(field(), "the end of the name");
    }

    private <T> T whole(T parsed, String otherwise) {
        if (!in.isAtEnd()) {
            throw in.expected(otherwise);
        }
        return parsed;
    }

    private Filter any() {
        return Filter.anyOf(several(this::all, () -> in.takeWord("or")));
    }

    private Filter all() {
        return Filter.allOf(several(this::part, () -> in.takeWord("and")));
    }

    private static List<Filter> several(Supplier<Filter> item, BooleanSupplier separator) {
        List<Filter> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (separator.getAsBoolean());
        return items;
    }

    private Filter part() {
        int start = in.skipSpace();
        if (in.takeWord("not")) {
            return Filter.not(nested(start, this::part));
        }
        if (in.take("(")) {
            return closed(nested(start, this::any), "\"and\", \"or\" or \")\"");
        }
        if (in.takeWord("true")) {
            return Filter.everything();
        }
        return in.takeWord("false") ? Filter.anyOf(List.of()) : comparison(field());
    }

    private Filter nested(int start, Supplier<Filter> inner) {
        if (++depth > DEEPEST_NESTING) {
            throw in.mistake(start, "parentheses and \"not\" may nest %d deep".formatted(DEEPEST_NESTING));
        }
        Filter filter = inner.get();
        depth--;
        return filter;
    }

    private Filter closed(Filter enclosed, String otherwise) {
        if (!in.take(")")) {
            throw in.expected(otherwise);
        }
        return enclosed;
    }

    private Field field() {
        int start = in.skipSpace();
        boolean quoted = in.peek() == '`';
        if (!quoted && !FilterScanner.isNameStart(in.peek())) {
            throw in.expected("a name, such as price or `an odd name`");
        }
        StringBuilder path = new StringBuilder(name());
        if (!quoted && FilterText.isReserved(path.toString())) {
            throw in.expected(start, "a name");
        }
        while (in.takeAdjacent(".")) {
            path.append('.').append(name());
        }
        return quoted ? Field.attribute(path.toString()) : Field.of(path.toString());
    }

    private String name() {
        if (in.peek() == '`') {
            return in.takeQuoted();
        }
        String name = in.takeName();
        if (name.isEmpty()) {
            throw in.expected("a name right after the dot");
        }
        return name;
    }

    private Filter comparison(Field field) {
        for (Map.Entry<String, Operator> symbol : SYMBOLS) {
            if (in.take(symbol.getKey())) {
                return new Constraint(field, symbol.getValue(), value());
            }
        }
        if (in.takeWord("not")) {
            // Like !=, it needs the field to be there.
            return in.takeWord("exists")
                    ? Filter.not(field.exists())
                    : field.exists().and(Filter.not(phrase(field, "")));
        }
        return in.takeWord("exists") ? field.exists() : phrase(field, "=, !=, <, <=, >, >=, ");
    }

    private Filter phrase(Field field, String symbols) {
        if (in.takeWord("in")) {
            if (!in.take("(")) {
                throw in.expected("\"(\"");
            }
            return closed(Filter.anyOf(several(() -> field.equalTo(value()), () -> in.take(","))), "\",\" or \")\"");
        }
        if (in.takeWord("between")) {
            Filter low = new Constraint(field, Operator.AT_LEAST, value());
            word("and");
            return low.and(new Constraint(field, Operator.AT_MOST, value()));
        }
        if (in.takeWord("starts")) {
            word("with");
            return field.startsWith(textOrBytes());
        }
        if (in.takeWord("ends")) {
            word("with");
            return field.endsWith(textOrBytes());
        }
        if (in.takeWord("contains")) {
            return field.contains(textOrBytes());
        }
        if (in.takeWord("has")) {
            return field.has(value());
        }
        throw in.expected(
                "an operator (%sin, between, starts with, ends with, contains, has or exists)".formatted(symbols));
    }

    private void word(String word) {
        if (!in.takeWord(word)) {
            throw in.expected('"' + word + '"');
        }
    }

    private Object textOrBytes() {
        Object quoted = quoted();
        if (quoted == null) {
            throw in.expected("text in quotes");
        }
        return quoted;
    }

    private @Nullable Object quoted() {
        int start = in.skipSpace();
        if (in.peek() == '\'' || in.peek() == '"') {
            return in.takeQuoted();
        }
        if (!in.takeAdjacent("x'")) {
            return null;
        }
        String digits = in.takeName();
        if (digits.length() % 2 != 0 || !digits.chars().allMatch(HexFormat::isHexDigit) || !in.takeAdjacent("'")) {
            throw in.expected(start, "bytes as pairs of hexadecimal digits, such as x'00ff'");
        }
        return new Constraint.Bytes(digits);
    }

    private @Nullable Object value() {
        int start = in.skipSpace();
        Object quoted = quoted();
        if (quoted != null) {
            return quoted;
        }
        String number = in.takeNumber();
        if (number != null) {
            return number(start, number);
        }
        return switch (in.takeName().toLowerCase(Locale.ROOT)) {
            case "null" -> null;
            case "true" -> true;
            case "false" -> false;
            case "infinity" -> Double.POSITIVE_INFINITY;
            case "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> throw in.expected(start, "a value (a number, 'text' in quotes, true, false or null)");
        };
    }

    private Object number(int start, String digits) {
        if (digits.chars().anyMatch(character -> character == '.' || character == 'e' || character == 'E')) {
            double number = Double.parseDouble(digits);
            if (Double.isInfinite(number)) {
                throw in.expected(start, "a number that fits a double");
            }
            return number;
        }
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException e) {
            throw in.expected(start, "an integer that fits 64 bits");
        }
    }
}
