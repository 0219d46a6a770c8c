package io.waypost.filter;

import io.waypost.message.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Proves that one filter implies another, from the shapes of both and from pairs of their constraints. The question is
 * hard in general, so a proof that takes too many steps is given up. For one question.
 */
final class Covering {

    private static final int MOST_STEPS = 1_000_000;

    /** Splitting into cases recurses once for each. */
    private static final int MOST_SPLITS = 16;

    private final IdentityHashMap<Filter.Any, Set<Filter>> alternatives = new IdentityHashMap<>();
    private final IdentityHashMap<Constraint, Value> operands = new IdentityHashMap<>();
    private int steps;

    boolean implies(Filter given, Filter claim) {
        return proves(normal(given, false), normal(claim, false), 0);
    }

    /** Leaves {@code not} around constraints alone. */
    private static Filter normal(Filter filter, boolean negated) {
        if (filter instanceof Filter.Not not) {
            return normal(not.part(), !negated);
        }
        if (filter instanceof Constraint) {
            return negated ? Filter.not(filter) : filter;
        }
        List<Filter> parts = (filter instanceof Filter.All all ? all.parts() : ((Filter.Any) filter).parts())
                .stream().map(part -> normal(part, negated)).toList();
        return (filter instanceof Filter.All) != negated ? Filter.allOf(parts) : Filter.anyOf(parts);
    }

    private boolean proves(Filter given, Filter claim, int splits) {
        if (++steps > MOST_STEPS) {
            steps = MOST_STEPS;
            return false;
        }
        if (claim instanceof Filter.All all) {
            return all.parts().stream().allMatch(part -> proves(given, part, splits));
        }
        if (given instanceof Filter.Any any) {
            return any.parts().stream().allMatch(part -> proves(part, claim, splits));
        }
        if (given instanceof Filter.All all) {
            return all.parts().stream().anyMatch(part -> proves(part, claim, splits))
                    || (claim instanceof Filter.Any any
                            && (provesOne(all, any, splits) || provesByCases(all, any, splits)));
        }
        if (claim instanceof Filter.Any any) {
            return alternatives
                            .computeIfAbsent(any, each -> new HashSet<>(each.parts()))
                            .contains(given)
                    || provesOne(given, any, splits);
        }
        if (given instanceof Filter.Not not) {
            return claim instanceof Filter.Not ruledOut
                    && narrows((Constraint) ruledOut.part(), (Constraint) not.part());
        }
        return claim instanceof Filter.Not not
                ? excludes((Constraint) given, (Constraint) not.part())
                : narrows((Constraint) given, (Constraint) claim);
    }

    private boolean provesOne(Filter given, Filter.Any claim, int splits) {
        return claim.parts().stream().anyMatch(part -> proves(given, part, splits));
    }

    private boolean provesByCases(Filter.All given, Filter.Any claim, int splits) {
        List<Filter> others = new ArrayList<>(given.parts());
        for (int i = 0; i < others.size() && splits < MOST_SPLITS; i++) {
            if (others.get(i) instanceof Filter.Any cases) {
                others.remove(i);
                Filter rest = Filter.allOf(others);
                return cases.parts().stream().allMatch(each -> proves(rest.and(each), claim, splits + 1));
            }
        }
        return false;
    }

    /** Whether every value that passes the first passes the second. */
    private boolean narrows(Constraint given, Constraint claim) {
        return given.field().equals(claim.field())
                && !readDifferently(given, claim)
                && narrows(given.operator(), operand(given), claim.operator(), operand(claim));
    }

    private static boolean narrows(Operator given, Value known, Operator claim, Value wanted) {
        if (given == Operator.EQUAL) {
            return claim.holds(known, wanted);
        }
        boolean sameBound = given == claim && known.compareWith(wanted) == 0;
        return switch (claim) {
            case EXISTS -> true;
            case EQUAL -> false;
            case NOT_EQUAL -> !given.holds(wanted, known);
            case GREATER, AT_LEAST ->
                sameBound || ((given.isLowerBound() || given == Operator.STARTS_WITH) && claim.holds(known, wanted));
            case LESS, AT_MOST ->
                sameBound
                        || ((given.isUpperBound() || (given == Operator.STARTS_WITH && !wanted.startsWith(known)))
                                && claim.holds(known, wanted));
            case STARTS_WITH, ENDS_WITH -> given == claim && claim.holds(known, wanted);
            case CONTAINS -> given.isSearch() && claim.holds(known, wanted);
            case HAS -> sameBound;
        };
    }

    /** Whether no value passes both. */
    private boolean excludes(Constraint given, Constraint other) {
        if (!given.field().equals(other.field()) || readDifferently(given, other)) {
            return false;
        }
        Value known = operand(given);
        Value unwanted = operand(other);
        Operator operator = other.operator();
        if (given.operator() == Operator.EQUAL) {
            return !operator.holds(known, unwanted);
        }
        return switch (operator) {
            case EQUAL -> narrows(given.operator(), known, Operator.NOT_EQUAL, unwanted);
            case LESS -> narrows(given.operator(), known, Operator.AT_LEAST, unwanted);
            case AT_MOST -> narrows(given.operator(), known, Operator.GREATER, unwanted);
            case GREATER -> narrows(given.operator(), known, Operator.AT_MOST, unwanted);
            case AT_LEAST -> narrows(given.operator(), known, Operator.LESS, unwanted);
            case STARTS_WITH, ENDS_WITH ->
                given.operator() == operator && !operator.holds(known, unwanted) && !operator.holds(unwanted, known);
            default -> false;
        };
    }

    /** Untyped text may pass one as text and the other as a number or boolean, so neither says anything of the other. */
    private boolean readDifferently(Constraint one, Constraint other) {
        return (operand(one).isScalar() && maySpellScalar(other))
                || (operand(other).isScalar() && maySpellScalar(one));
    }

    private boolean maySpellScalar(Constraint constraint) {
        boolean exact = constraint.operator() == Operator.EQUAL || constraint.operator() == Operator.NOT_EQUAL;
        return operand(constraint).isText()
                && (!exact || constraint.value().setUntyped(true).scalar().isScalar());
    }

    private Value operand(Constraint constraint) {
        return operands.computeIfAbsent(constraint, Constraint::value);
    }
}
