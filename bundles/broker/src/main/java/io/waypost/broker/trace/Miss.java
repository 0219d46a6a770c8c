package io.waypost.broker.trace;

import io.waypost.broker.Want;
import io.waypost.filter.Filter;
import io.waypost.filter.Mismatch;
import io.waypost.text.Printable;
import io.waypost.topic.TopicPattern;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How a publication fails a want that it nearly meets.
 *
 * @param distance the less, the likelier that this is the miss which someone is asking about
 */
record Miss(int distance, String reason) {
    private static final int SLIP = 0;
    private static final int ONE_LEVEL_MORE_OR_LESS = 100;
    private static final int OTHER_LEVEL = 101;
    private static final int CONSTRAINTS_SHOWN = 3;

    /** There is none if the two have too little in common, or if the want is met. */
    static Optional<Miss> of(Want want, Probe probe) {
        if (!want.pattern().covers(new TopicPattern(probe.topic()))) {
            return ofTopic(want.pattern(), probe.topic());
        }
        List<Mismatch> failed = want.filter().isEmpty()
                ? List.of()
                : Filter.parse(want.filter()).mismatches(probe.message());
        String reason = failed.stream()
                .limit(CONSTRAINTS_SHOWN)
                .map(each -> "It fails %s: %s."
                        .formatted(Printable.shorten(each.part().toString()), Printable.shorten(each.reason())))
                .collect(Collectors.joining(" "));
        return failed.isEmpty()
                ? Optional.empty()
                : Optional.of(new Miss(Math.min(failed.size(), ONE_LEVEL_MORE_OR_LESS - 1), reason));
    }

    private static Optional<Miss> ofTopic(TopicPattern pattern, String topic) {
        List<String> wanted = pattern.levels();
        List<String> given = new TopicPattern(topic).levels();
        if (tidied(wanted).flatMap(one -> tidied(given).map(one::covers)).orElse(false)) {
            return Optional.of(
                    new Miss(SLIP, "The topic differs from the pattern only in letter case, spaces or slashes."));
        }

        boolean open = wanted.getLast().equals("#");
        int levels = wanted.size() - (open ? 1 : 0);
        int shared = Math.min(levels, given.size());
        int[] different = IntStream.range(0, shared)
                .filter(level ->
                        !wanted.get(level).equals("+") && !wanted.get(level).equals(given.get(level)))
                .toArray();
        int surplus = open ? Math.min(0, given.size() - levels) : given.size() - levels;
        if (different.length == 0 && Math.abs(surplus) == 1) {
            return Optional.of(new Miss(
                    ONE_LEVEL_MORE_OR_LESS,
                    "The topic has one level %s than the pattern.".formatted(surplus > 0 ? "more" : "fewer")));
        }
        if (different.length == 1 && surplus == 0 && shared > 1) {
            int level = different[0];
            return Optional.of(new Miss(
                    OTHER_LEVEL,
                    "Level %d of the topic is %s, and the pattern has %s."
                            .formatted(
                                    level + 1, Printable.quote(given.get(level)), Printable.quote(wanted.get(level)))));
        }
        return Optional.empty();
    }

    private static Optional<TopicPattern> tidied(List<String> levels) {
        String text = levels.stream()
                .map(String::strip)
                .filter(level -> !level.isEmpty())
                .collect(Collectors.joining("/"));
        return text.isEmpty() ? Optional.empty() : Optional.of(new TopicPattern(text.toLowerCase(Locale.ROOT)));
    }
}
