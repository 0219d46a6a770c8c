package io.waypost.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.waypost.filter.Constraint;
import io.waypost.filter.Filter;
import io.waypost.message.MessageJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import software.amazon.event.ruler.GenericMachine;

/** Matches with event-ruler, by the call that its documentation recommends, and with its default settings. */
final class RulerContender implements Contender {

    private final GenericMachine<Integer> machine =
            GenericMachine.<Integer>builder().build();

    @Override
    public void add(int number, Filter filter) {
        try {
            machine.addRule(number, MessageJson.valueToText(rule(filter)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes a conjunction with at most one {@code or}, and with one constraint or one range on each attribute. */
    private static Map<String, Object> rule(Filter filter) {
        Map<String, Object> rule = new HashMap<>();
        Map<String, List<Object>> ranges = new HashMap<>();
        for (Filter part : filter instanceof Filter.All all ? all.parts() : List.of(filter)) {
            if (part instanceof Filter.Any any) {
                rule.put("$or", any.parts().stream().map(RulerContender::rule).toList());
                continue;
            }
            Constraint constraint = (Constraint) part;
            String name = constraint.field().path();
            Object operand = requireNonNull(constraint.operand());
            List<Object> range = ranges.computeIfAbsent(name, none -> new ArrayList<>());
            Collections.addAll(range, constraint.operator().toString(), operand);
            Object pattern = switch (constraint.operator()) {
                case EQUAL -> operand;
                case NOT_EQUAL -> Map.of("anything-but", operand);
                case STARTS_WITH -> Map.of("prefix", operand);
                case ENDS_WITH -> Map.of("suffix", operand);
                case CONTAINS -> Map.of("wildcard", "*" + operand + "*");
                default -> Map.of("numeric", range);
            };
            rule.put(name, List.of(pattern));
        }
        return rule;
    }

    @Override
    public byte[] encode(Map<String, Object> event) {
        return MessageJson.valueToText(event).getBytes(UTF_8);
    }

    @Override
    public List<Integer> match(byte[] event) {
        try {
            return machine.rulesForJSONEvent(new String(event, UTF_8));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
