package io.waypost.filter;

import io.waypost.ErrorCode;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Filters that events must match in turn, to be delivered together. Events that match none of them are ignored. Among the
 * rest a match is contiguous, and matches do not overlap.
 *
 * @param window how long after a match's first event the hub may get its last
 * @param key a field whose values are each followed apart from the others; an event without it is ignored
 */
public record Sequence(List<Filter> steps, Optional<Duration> window, Optional<Field> key) {

    public static final int MOST_STEPS = Long.SIZE;

    private static final Duration LONGEST_WINDOW = Duration.ofDays(36_500);

    public Sequence {
        steps = List.copyOf(steps);
        checkSteps(steps.size());
        if (window.filter(length -> length.compareTo(Duration.ofMillis(1)) < 0 || length.compareTo(LONGEST_WINDOW) > 0)
                .isPresent()) {
            throw ErrorCode.INVALID.because("A sequence's window must be from a millisecond to 100 years.");
        }
    }

    public static void checkSteps(int count) {
        if (count < 1 || count > MOST_STEPS) {
            throw ErrorCode.INVALID.because(
                    "A sequence has from 1 to %d steps, and this has %d.".formatted(MOST_STEPS, count));
        }
    }

    public static Sequence of(Filter... steps) {
        return of(List.of(steps));
    }

    public static Sequence of(List<Filter> steps) {
        return new Sequence(steps, Optional.empty(), Optional.empty());
    }

    public Sequence within(Duration length) {
        return new Sequence(steps, Optional.of(length), key);
    }

    /** Takes a path as {@link Filter#where} does. */
    public Sequence per(String path) {
        return new Sequence(steps, window, Optional.of(Field.of(path)));
    }

    /** Matches the events that this does not ignore. */
    public Filter anyStep() {
        return Filter.anyOf(steps.stream().distinct().toList());
    }

    @Override
    public String toString() {
        return steps.stream().map(Filter::toString).collect(Collectors.joining(", then "))
                + window.map(length -> ", within %s s"
                                .formatted(BigDecimal.valueOf(length.toMillis(), 3)
                                        .stripTrailingZeros()
                                        .toPlainString()))
                        .orElse("")
                + key.map(field -> ", per " + field).orElse("");
    }
}
