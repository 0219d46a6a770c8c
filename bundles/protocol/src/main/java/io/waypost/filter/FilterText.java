package io.waypost.filter;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes filters as text that reads back as the same tree. */
final class FilterText {

    private static final Set<String> RESERVED = Set.of("and", "or", "not", "true", "false");

    private final StringBuilder text = new StringBuilder();

    private FilterText() {}

    static String of(Filter filter) {
        FilterText writer = new FilterText();
        writer.write(filter);
        return writer.text.toString();
    }

    static String of(Field field) {
        String path = field.path();
        boolean bare = Stream.of(path.split("\\.", -1))
                .allMatch(name -> !name.isEmpty() && name.codePoints().allMatch(FilterScanner::isNamePart));
        return switch (field.source()) {
            case BODY -> Field.BODY_NAME;
            case JSON -> Field.BODY_NAME + "." + (bare ? path : quote(path, "`"));
            case ATTRIBUTES -> bare && canLead(path.split("\\.", 2)[0]) ? path : quote(path, "`");
        };
    }

    private static boolean canLead(String name) {
        return FilterScanner.isNameStart(name.codePointAt(0)) && !name.equals(Field.BODY_NAME) && !isReserved(name);
    }

    static boolean isReserved(String name) {
        return RESERVED.contains(name.toLowerCase(Locale.ROOT));
    }

    static String literal(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return "x'" + HexFormat.of().formatHex(bytes) + "'";
        }
        return value instanceof String string ? quote(string, "'") : String.valueOf(value);
    }

    private static String quote(String content, String mark) {
        return mark + content.replace(mark, mark + mark) + mark;
    }

    private void write(Filter filter) {
        switch (filter) {
            case Constraint constraint -> {
                text.append(constraint.field()).append(' ').append(constraint.operator());
                if (constraint.operator() != Operator.EXISTS) {
                    text.append(' ').append(literal(constraint.attributeValue()));
                }
            }
            case Filter.Not(Filter part) -> {
                text.append("not ");
                writePart(part);
            }
            case Filter.All(List<Filter> parts) -> join(parts, " and ", "true", this::writePart);
            case Filter.Any any -> writeAny(any);
        }
    }

    /** Neighbouring equalities on one field become an {@code in}, which names the field once however many they are. */
    private void writeAny(Filter.Any any) {
        List<List<Filter>> runs = new ArrayList<>();
        Field last = null;
        for (Filter part : any.parts()) {
            Field field = part instanceof Constraint each && each.operator() == Operator.EQUAL ? each.field() : null;
            if (field == null || !field.equals(last)) {
                runs.add(new ArrayList<>());
            }
            runs.getLast().add(part);
            last = field;
        }
        join(runs, " or ", "false", this::writeRun);
    }

    private void writeRun(List<Filter> run) {
        if (run.size() == 1) {
            write(run.getFirst());
            return;
        }
        text.append(((Constraint) run.getFirst()).field()).append(" in (");
        join(run, ", ", "", part -> text.append(literal(((Constraint) part).attributeValue())));
        text.append(')');
    }

    private void writePart(Filter part) {
        boolean enclosed = (part instanceof Filter.All all && !all.parts().isEmpty())
                || (part instanceof Filter.Any any
                        && !any.parts().isEmpty()
                        && any.listedField().isEmpty());
        text.append(enclosed ? "(" : "");
        write(part);
        text.append(enclosed ? ")" : "");
    }

    private <T> void join(List<T> items, String separator, String ifNone, Consumer<T> writer) {
        text.append(items.isEmpty() ? ifNone : "");
        for (int i = 0; i < items.size(); i++) {
            text.append(i == 0 ? "" : separator);
            writer.accept(items.get(i));
        }
    }
}
