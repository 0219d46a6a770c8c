package io.waypost.overlay.internal.routing;

import io.waypost.WaypostException;
import io.waypost.broker.Want;
import io.waypost.bytes.RollingHash;
import io.waypost.filter.Constraint;
import io.waypost.filter.Filter;
import io.waypost.filter.Operator;
import io.waypost.topic.TopicPattern;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A want, in a form that can be compared with others quickly. For one thread at a time. */
final class Term {

    /** A longer filter is left out of a summary, which then asks for its whole pattern. */
    static final int LONGEST_FILTER = 16 * 1024;

    final Want want;

    private final Filter filter;

    /** A bit for each equality that it demands, and for each that it could imply. Most pairs differ in those. */
    private final long demands;

    private final long implies;

    private Term(TopicPattern pattern, Filter filter) {
        this.filter = filter;
        this.want = new Want(pattern, filter.equals(Filter.everything()) ? "" : filter.toString());
        long bits = 0;
        for (Filter part : parts()) {
            bits |= part instanceof Constraint test
                            && test.operator() == Operator.EQUAL
                            && test.operand() instanceof String
                    ? 1L << RollingHash.spread(test.hashCode())
                    : 0;
        }
        demands = bits;
        implies = parts().stream().allMatch(Constraint.class::isInstance) ? bits : -1;
    }

    static Term of(Want want) {
        Term term = new Term(want.pattern(), parse(want.filter()));
        // The usual form of a filter can be longer, or nest deeper, than what was given.
        return term.want.equals(want) || parse(term.want.filter()).equals(term.filter)
                ? term
                : new Term(want.pattern(), Filter.everything());
    }

    /** A filter that cannot be sent or read stands for everything. */
    static Filter parse(String text) {
        try {
            return text.length() > LONGEST_FILTER ? Filter.everything() : Filter.parse(text);
        } catch (WaypostException e) {
            return Filter.everything();
        }
    }

    private List<Filter> parts() {
        return filter instanceof Filter.All all ? all.parts() : List.of(filter);
    }

    /** For a term whose pattern this one's covers. */
    boolean coversFilterOf(Term other) {
        return (demands & ~other.implies) == 0 && (want.filter().isEmpty() || filter.covers(other.filter));
    }

    int weight() {
        return want.pattern().text().length() + want.filter().length();
    }

    /** Terms that cover this one: one of its constraints alone, its pattern alone, and all below each of its levels. */
    Stream<Term> wider() {
        List<String> levels = want.pattern().levels();
        Stream<Term> tests =
                parts().size() < 2 ? Stream.empty() : parts().stream().map(part -> new Term(want.pattern(), part));
        Stream<TopicPattern> patterns = IntStream.range(0, Math.min(levels.size(), 8))
                .mapToObj(depth -> new TopicPattern(
                        levels.stream().limit(depth).map(level -> level + "/").collect(Collectors.joining()) + "#"));
        return Stream.concat(
                tests,
                Stream.concat(Stream.of(want.pattern()), patterns)
                        .map(pattern -> new Term(pattern, Filter.everything())));
    }

    /** The higher, the less it is likely to let through. */
    int narrowness() {
        return 2 * want.pattern().levels().size()
                + (want.pattern().text().endsWith("#") ? 0 : 2)
                + (want.filter().isEmpty() ? 0 : 1);
    }
}
