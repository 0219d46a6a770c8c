package io.waypost.filter;

import io.waypost.bytes.RollingHash;
import io.waypost.text.Utf8;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** What a constraint looks at. Dots in its path lead into groups, and also match dots within a name. */
public final class Field {

    /** The parts of a message. */
    public enum Source {
        ATTRIBUTES,
        /** The members of a body that is a JSON object. */
        JSON,
        /** The whole body, as text, or as bytes if it is not UTF-8. */
        BODY
    }

    static final String BODY_NAME = "body";

    private final Source source;
    private final String path;
    final byte[] bytes;
    private final int pathHash;

    Field(Source source, String path) {
        this.source = source;
        this.path = path;
        this.bytes = Utf8.encode(path);
        this.pathHash = RollingHash.spread(RollingHash.of(bytes, 0, bytes.length));
    }

    /** {@code body} is the body, {@code body.x.y} is in a JSON body, and any other path is an attribute's. */
    public static Field of(String path) {
        if (path.equals(BODY_NAME)) {
            return new Field(Source.BODY, "");
        }
        return path.startsWith(BODY_NAME + ".")
                ? new Field(Source.JSON, path.substring(BODY_NAME.length() + 1))
                : attribute(path);
    }

    /** An attribute, even one that is named {@code body}. */
    public static Field attribute(String path) {
        return new Field(Source.ATTRIBUTES, path);
    }

    /** Reads a field as a filter's text has it. */
    public static Field parse(String text) {
        return new FilterParser(text).parseField();
    }

    public Source source() {
        return source;
    }

    /** The path within the source. */
    public String path() {
        return path;
    }

    /** What {@link Content#pathHashes} shows for a message that has this field. */
    public int pathHash() {
        return pathHash;
    }

    public Filter equalTo(@Nullable Object value) {
        return new Constraint(this, Operator.EQUAL, value);
    }

    public Filter notEqualTo(@Nullable Object value) {
        return new Constraint(this, Operator.NOT_EQUAL, value);
    }

    public Filter lessThan(Object value) {
        return new Constraint(this, Operator.LESS, value);
    }

    public Filter atMost(Object value) {
        return new Constraint(this, Operator.AT_MOST, value);
    }

    public Filter greaterThan(Object value) {
        return new Constraint(this, Operator.GREATER, value);
    }

    public Filter atLeast(Object value) {
        return new Constraint(this, Operator.AT_LEAST, value);
    }

    /** Both ends are included. */
    public Filter between(Object low, Object high) {
        return atLeast(low).and(atMost(high));
    }

    public Filter in(@Nullable Object... values) {
        return in(Arrays.asList(values));
    }

    /** With no values it matches nothing. */
    public Filter in(Collection<? extends @Nullable Object> values) {
        return Filter.anyOf(values.stream().map(this::equalTo).toList());
    }

    /** Takes text or bytes. */
    public Filter startsWith(Object start) {
        return new Constraint(this, Operator.STARTS_WITH, start);
    }

    /** Takes text or bytes. */
    public Filter endsWith(Object end) {
        return new Constraint(this, Operator.ENDS_WITH, end);
    }

    /** Takes text or bytes. For the elements of a list, see {@link #has}. */
    public Filter contains(Object part) {
        return new Constraint(this, Operator.CONTAINS, part);
    }

    /** Matches a list with an equal element. */
    public Filter has(@Nullable Object element) {
        return new Constraint(this, Operator.HAS, element);
    }

    public Filter exists() {
        return new Constraint(this, Operator.EXISTS, null);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Field field && source == field.source && path.equals(field.path);
    }

    @Override
    public int hashCode() {
        return pathHash;
    }

    /** The field as a filter's text has it. */
    @Override
    public String toString() {
        return FilterText.of(this);
    }
}
