package io.waypost.siena.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.bytes.ByteWriter;
import io.waypost.filter.Constraint;
import io.waypost.filter.Content;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import io.waypost.filter.Operator;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes filters and events from few names and from values at the edges, so that they meet often and awkwardly. */
final class Samples {

    private static final List<String> PATHS = List.of("a", "b", "c", "g.a", "g.h.b", "body.a", "body.g.a", "body");

    private static final List<Object> NUMBERS = List.of(
            0L,
            0.0,
            -0.0,
            1L,
            1.0,
            -1L,
            1.5,
            7L,
            7.0,
            -2.5,
            (1L << 53) + 1,
            1L << 53,
            0x1p53,
            0x1p63,
            -0x1p63,
            Long.MAX_VALUE,
            Long.MAX_VALUE - 1,
            Long.MIN_VALUE,
            Double.MIN_VALUE,
            1e300,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY);

    private static final List<String> PIECES =
            List.of("a", "b", "ab", "2027-01-0", "ü", "\uFFFD", "\uD83D\uDE00", "\0", "'", "\"", " or ", "\\");

    final Random random;

    /** Beyond the usual paths there are this many more, and as many more numbers. */
    private final int variety;

    Samples(long seed, int variety) {
        this.random = new Random(seed);
        this.variety = variety;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private boolean isVaried() {
        return variety > 0 && random.nextBoolean();
    }

    String text() {
        return Stream.generate(() -> pick(random.nextBoolean() ? PIECES.subList(0, 4) : PIECES))
                .limit(random.nextInt(isVaried() ? 6 : 3))
                .collect(Collectors.joining());
    }

    private Object textOrBytes() {
        return random.nextInt(8) == 0 ? text().getBytes(UTF_8) : text();
    }

    private Object number() {
        return isVaried() ? (Object) (long) random.nextInt(variety) : pick(NUMBERS);
    }

    Object scalar() {
        return switch (random.nextInt(10)) {
            case 0 -> random.nextBoolean() ? null : (Object) random.nextBoolean();
            case 1, 2, 3, 4 -> textOrBytes();
            default -> number();
        };
    }

    Field field() {
        return Field.of(
                isVaried() && random.nextInt(4) == 0
                        ? pick(List.of("x", "body.x")) + random.nextInt(variety)
                        : pick(PATHS));
    }

    Filter constraint(Field field) {
        return switch (random.nextInt(14)) {
            case 0 -> field.startsWith(textOrBytes());
            case 1 -> field.endsWith(textOrBytes());
            case 2 -> field.contains(textOrBytes());
            case 3 ->
                field.in(Stream.generate(this::scalar).limit(random.nextInt(6)).toArray());
            case 4 -> field.between(number(), number());
            case 5 -> field.between("2027-01-0" + text(), "2027-01-0" + text());
            case 6 -> field.equalTo(scalar());
            default ->
                new Constraint(
                        field,
                        pick(List.of(
                                Operator.EQUAL,
                                Operator.NOT_EQUAL,
                                Operator.LESS,
                                Operator.AT_MOST,
                                Operator.GREATER,
                                Operator.AT_LEAST,
                                Operator.HAS,
                                Operator.EXISTS)),
                        scalar());
        };
    }

    Filter filter(int depth, Supplier<Field> fields) {
        int kind = depth == 0 ? 0 : random.nextInt(8);
        if (kind < 2) {
            return constraint(fields.get());
        }
        if (kind == 2) {
            return Filter.not(filter(depth - 1, fields));
        }
        List<Filter> parts = Stream.generate(() -> filter(depth - 1, fields))
                .limit(random.nextInt(40) == 0 ? 0 : 2 + random.nextInt(2))
                .toList();
        return kind < 5 ? Filter.anyOf(parts) : Filter.allOf(parts);
    }

    Filter filter() {
        return filter(1 + random.nextInt(3), this::field);
    }

    Object value() {
        return switch (random.nextInt(16)) {
            case 0 -> Double.NaN;
            case 1, 2 -> Stream.generate(this::scalar).limit(random.nextInt(4)).toList();
            case 3 -> "2027-01-0" + text();
            default -> scalar();
        };
    }

    private Map<String, Object> group(int depth, Supplier<Object> values) {
        Map<String, Object> group = new HashMap<>();
        for (String name : List.of("a", "b", "c", "g.a", "x" + random.nextInt(variety + 1))) {
            if (random.nextInt(name.length() == 1 ? 5 : 2) > 0) {
                group.put(name, values.get());
            }
        }
        if (depth < 2 && random.nextBoolean()) {
            group.put(depth == 0 ? "g" : "h", group(depth + 1, values));
        }
        return group;
    }

    Message event() {
        // What JSON lacks, such as NaN and bytes, is written as text.
        return Message.builder()
                .attributes(group(0, this::value))
                .text(random.nextInt(3) == 0 ? text() : MessageJson.valueToText(group(0, this::value)))
                .build();
    }

    static Content contentOf(Message message) {
        ByteWriter out = new ByteWriter().writeText("what comes before");
        int from = out.size();
        message.writeTo(out);
        int to = out.size();
        return new Content().pointAt(out.writeText("what comes after").array(), from, to);
    }
}
