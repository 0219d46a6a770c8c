package io.waypost.filter;

import io.waypost.message.Value;
import org.jspecify.annotations.Nullable;

/** How a constraint compares a field with its operand. */
public enum Operator {
    EQUAL("="),
    NOT_EQUAL("!="),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">="),
    STARTS_WITH("starts with"),
    ENDS_WITH("ends with"),
    CONTAINS("contains"),
    HAS("has"),
    EXISTS("exists");

    private final String symbol;

    Operator(String symbol) {
        this.symbol = symbol;
    }

    /** A missing field, which is null, fails every operator. */
    public boolean holds(@Nullable Value actual, Value operand) {
        if (actual == null) {
            return false;
        }
        return switch (this) {
            case STARTS_WITH -> actual.startsWith(operand);
            case ENDS_WITH -> actual.endsWith(operand);
            case CONTAINS -> actual.contains(operand);
            case HAS -> actual.has(operand);
            case EXISTS -> true;
            default -> accepts(actual.compareWith(operand));
        };
    }

    private boolean accepts(int order) {
        return switch (order) {
            case -1 -> this == LESS || this == AT_MOST || this == NOT_EQUAL;
            case 0 -> this == EQUAL || this == AT_MOST || this == AT_LEAST;
            case 1 -> this == GREATER || this == AT_LEAST || this == NOT_EQUAL;
            default -> this == NOT_EQUAL;
        };
    }

    public boolean isLowerBound() {
        return this == GREATER || this == AT_LEAST;
    }

    public boolean isUpperBound() {
        return this == LESS || this == AT_MOST;
    }

    /** Whether it looks for a part of text or bytes. */
    boolean isSearch() {
        return this == STARTS_WITH || this == ENDS_WITH || this == CONTAINS;
    }

    @Override
    public String toString() {
        return symbol;
    }
}
