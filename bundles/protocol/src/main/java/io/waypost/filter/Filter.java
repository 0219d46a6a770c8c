package io.waypost.filter;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A condition on the content of a message. It is immutable, and its {@code toString} is text that {@link #parse} reads.
 *
 * <pre>
 * where("symbol").equalTo("AB").and(where("price").greaterThan(10))
 * Filter.parse("symbol = 'AB' and price > 10")
 * </pre>
 */
public sealed interface Filter permits Constraint, Filter.All, Filter.Any, Filter.Not {

    /** Holds if each part does. Made by {@link #allOf}. */
    record All(List<Filter> parts) implements Filter {

        private static final All EMPTY = new All(List.of());

        public All {
            parts = List.copyOf(parts);
        }

        @Override
        public String toString() {
            return FilterText.of(this);
        }
    }

    /** Holds if some part does. Made by {@link #anyOf}. */
    record Any(List<Filter> parts) implements Filter {

        public Any {
            parts = List.copyOf(parts);
        }

        /** The field, if this is an {@code in}: several equalities on one field, and nothing else. */
        public Optional<Field> listedField() {
            if (parts.size() < 2 || !(parts.getFirst() instanceof Constraint first)) {
                return Optional.empty();
            }
            return Optional.of(first.field())
                    .filter(field -> parts.stream()
                            .allMatch(part -> part instanceof Constraint each
                                    && each.operator() == Operator.EQUAL
                                    && each.field().equals(field)));
        }

        @Override
        public String toString() {
            return FilterText.of(this);
        }
    }

    /** Holds if its part does not, and so also where the part's field is missing. */
    record Not(Filter part) implements Filter {

        @Override
        public String toString() {
            return FilterText.of(this);
        }
    }

    /**
     * Reads the text form.
     *
     * @throws WaypostException with the column of a mistake, and what was expected there
     */
    static Filter parse(String text) {
        return new FilterParser(text).parseFilter();
    }

    /** The empty filter, which matches every message. */
    static Filter everything() {
        return All.EMPTY;
    }

    /** Starts a constraint on an attribute, or with {@code body.x.y} on a JSON body. */
    static Field where(String path) {
        return Field.of(path);
    }

    static Filter allOf(Collection<? extends Filter> parts) {
        List<Filter> flat = parts.stream()
                .flatMap(part -> part instanceof All all ? all.parts.stream() : Stream.<Filter>of(part))
                .toList();
        return flat.size() == 1 ? flat.getFirst() : new All(flat);
    }

    static Filter anyOf(Collection<? extends Filter> parts) {
        List<Filter> flat = parts.stream()
                .flatMap(part -> part instanceof Any any ? any.parts.stream() : Stream.<Filter>of(part))
                .toList();
        return flat.size() == 1 ? flat.getFirst() : new Any(flat);
    }

    static Filter not(Filter part) {
        return new Not(part);
    }

    default Filter and(Filter other) {
        return allOf(List.of(this, other));
    }

    default Filter or(Filter other) {
        return anyOf(List.of(this, other));
    }

    /** Its constraints in the order of the text, those under {@code not} too. */
    default Stream<Constraint> constraints() {
        if (this instanceof Constraint constraint) {
            return Stream.of(constraint);
        }
        if (this instanceof Not not) {
            return not.part.constraints();
        }
        return (this instanceof All all ? all.parts : ((Any) this).parts)
                .stream().flatMap(Filter::constraints);
    }

    /** Whether a hub would deliver the message under this filter. */
    default boolean matches(Message message) {
        return new Evaluation(message).holds(this);
    }

    /** The parts that keep a message from matching; none if it matches. */
    default List<Mismatch> mismatches(Message message) {
        return new Evaluation(message).mismatches(this).toList();
    }

    /** Whether this matches every message that the other does. A yes is never wrong; an unusual case may get a no. */
    default boolean covers(Filter other) {
        return equals(other) || new Covering().implies(other, this);
    }
}
