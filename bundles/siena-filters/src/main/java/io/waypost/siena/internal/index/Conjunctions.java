package io.waypost.siena.internal.index;

import io.waypost.filter.Constraint;
import io.waypost.filter.Filter;
import io.waypost.filter.Operator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Rewrites a filter as alternatives, each a list of constraints, such that a message which matches the filter passes all
 * of some list. A list may leave constraints out, since the whole filter is then tried on whatever the index finds. That is how
 * {@code not} is handled, and how the result stays in proportion to the filter where multiplying out would explode.
 */
final class Conjunctions {

    private static final int LONGEST = 12;
    private static final int ALWAYS_ALLOWED = 16;

    private static final Comparator<Constraint> MOST_TELLING_FIRST =
            Comparator.comparingInt(constraint -> rank(constraint.operator()));

    private static final List<List<Constraint>> UNKNOWN = List.of(List.of());

    final List<List<Constraint>> alternatives;

    /** Whether nothing was left out, so that a message which passes a list matches the filter. */
    boolean exact = true;

    /** How many constraints have been passed so far. */
    private int seen;

    private final Popularity popularity;

    Conjunctions(Filter filter, Popularity popularity) {
        this.popularity = popularity;
        alternatives = expand(filter, false);
    }

    private static int rank(Operator operator) {
        return switch (operator) {
            case EQUAL -> 0;
            case STARTS_WITH, ENDS_WITH, HAS, CONTAINS -> 1;
            case LESS, AT_MOST, GREATER, AT_LEAST -> 2;
            case NOT_EQUAL, EXISTS -> 3;
        };
    }

    static boolean isPoint(Operator operator) {
        return rank(operator) <= 1;
    }

    private List<List<Constraint>> expand(Filter filter, boolean negated) {
        if (filter instanceof Filter.Not not) {
            return expand(not.part(), !negated);
        }
        if (filter instanceof Constraint constraint) {
            seen++;
            exact &= !negated;
            return negated ? UNKNOWN : List.of(List.of(constraint));
        }
        int before = seen;
        List<List<List<Constraint>>> parts = new ArrayList<>();
        for (Filter part : filter instanceof Filter.All all ? all.parts() : ((Filter.Any) filter).parts()) {
            parts.add(expand(part, negated));
        }
        if ((filter instanceof Filter.All) != negated) {
            return multiply(parts, Math.max(ALWAYS_ALLOWED, 2 * (seen - before)));
        }
        return parts.contains(UNKNOWN)
                ? UNKNOWN
                : parts.stream().flatMap(List::stream).distinct().toList();
    }

    /** Parts without alternatives cost nothing. Of the others, those that fewest filters share are the last to be left out. */
    private List<List<Constraint>> multiply(List<List<List<Constraint>>> parts, int most) {
        IdentityHashMap<List<List<Constraint>>, Long> crowds = new IdentityHashMap<>();
        parts.stream().filter(part -> part.size() > 1).forEach(part -> crowds.put(part, popularity.crowd(part)));
        parts.sort(Comparator.comparingLong(part -> crowds.getOrDefault(part, -1L)));
        List<List<Constraint>> product = UNKNOWN;
        for (List<List<Constraint>> part : parts) {
            if ((long) product.size() * part.size() <= most) {
                product = product.stream()
                        .flatMap(left -> part.stream().map(right -> join(left, right)))
                        .toList();
            } else {
                exact = false;
            }
        }
        return product;
    }

    private List<Constraint> join(List<Constraint> left, List<Constraint> right) {
        List<Constraint> joined = new ArrayList<>(left);
        joined.addAll(right);
        joined.sort(MOST_TELLING_FIRST);
        exact &= joined.size() <= LONGEST;
        return joined.subList(0, Math.min(LONGEST, joined.size()));
    }
}
