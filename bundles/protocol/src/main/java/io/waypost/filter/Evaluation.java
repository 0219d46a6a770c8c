package io.waypost.filter;

import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.message.Value;
import io.waypost.text.Printable;
import java.util.LinkedHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tries a filter's tree on one message, and says where it fails. A hub matches through its index instead. */
final class Evaluation {

    private final Content content;

    Evaluation(Message message) {
        ByteWriter encoded = new ByteWriter();
        message.writeTo(encoded);
        content = new Content().pointAt(encoded.array(), 0, encoded.size());
    }

    boolean holds(Filter filter) {
        if (filter instanceof Filter.All all) {
            return all.parts().stream().allMatch(this::holds);
        }
        if (filter instanceof Filter.Any any) {
            return any.parts().stream().anyMatch(this::holds);
        }
        if (filter instanceof Filter.Not not) {
            return !holds(not.part());
        }
        Constraint constraint = (Constraint) filter;
        return constraint.operator().holds(content.find(constraint.field()), constraint.value());
    }

    Stream<Mismatch> mismatches(Filter filter) {
        if (holds(filter)) {
            return Stream.empty();
        }
        if (filter instanceof Filter.All all) {
            return all.parts().stream().flatMap(this::mismatches);
        }
        if (filter instanceof Filter.Any any
                && !any.parts().isEmpty()
                && any.listedField().isEmpty()) {
            return any.parts().stream().flatMap(this::mismatches);
        }
        String found = filter
                .constraints()
                .collect(Collectors.toMap(Constraint::field, each -> each, (first, later) -> first, LinkedHashMap::new))
                .values()
                .stream()
                .map(this::describe)
                .collect(Collectors.joining("; "));
        return Stream.of(new Mismatch(filter, found.isEmpty() ? "it never holds" : found));
    }

    private String describe(Constraint constraint) {
        Field field = constraint.field();
        Value actual = content.find(field);
        if (actual == null) {
            if (field.source() == Field.Source.JSON) {
                return content.hasJsonBody() ? field + " is missing" : "the body is not a JSON object";
            }
            Field inBody = new Field(Field.Source.JSON, field.path());
            return field + " is missing" + (content.find(inBody) == null ? "" : ", but there is " + inBody);
        }
        Object value = actual.decode();
        String found = "%s is %s"
                .formatted(
                        field,
                        Printable.shorten(
                                actual.isList() || actual.isGroup()
                                        ? MessageJson.valueToText(value)
                                        : FilterText.literal(value)));
        String wanted = constraint.operator() == Operator.HAS
                ? "a list"
                : constraint.value().typeName();
        if (constraint.operator() == Operator.EXISTS || wanted.equals(actual.typeName()) || value == null) {
            return found;
        }
        return "%s, which is %s and not %s%s"
                .formatted(found, actual.typeName(), wanted, actual.isList() ? " (\"has\" looks for an element)" : "");
    }
}
