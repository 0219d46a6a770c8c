package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a subscription asks the hub for. {@code filter} is all that it takes notice of, also for a sequence. */
record Wanted(TopicPattern pattern, Filter filter, @Nullable Sequence sequence) {

    private static final int MOST_IN_A_CALL = 1_000_000;

    /** Every pattern under every filter. */
    static List<Wanted> each(
            Collection<String> patterns, Collection<Filter> filters, Function<String, TopicPattern> check) {
        if ((long) patterns.size() * filters.size() > MOST_IN_A_CALL) {
            throw ErrorCode.LIMIT.because(
                    "Each of %d patterns under each of %d filters is more than the %d subscriptions that one call may make."
                            .formatted(patterns.size(), filters.size(), MOST_IN_A_CALL));
        }
        List<Filter> each = List.copyOf(filters);
        return patterns.stream()
                .map(check)
                .flatMap(pattern -> each.stream().map(filter -> new Wanted(pattern, filter, null)))
                .toList();
    }

    /** The flag of SUBSCRIBE that tells its layout. */
    int layout() {
        return sequence != null ? Frames.SEQUENCE : Frames.FILTERED;
    }

    boolean needsEngine() {
        return sequence != null || !filter.equals(Filter.everything());
    }

    void writeTo(ByteWriter out) {
        out.writeText(pattern.text());
        if (sequence == null) {
            out.writeText(needsEngine() ? filter.toString() : "");
            return;
        }
        out.writeVarint(sequence.steps().size());
        sequence.steps().forEach(step -> out.writeText(step.toString()));
        out.writeLong(sequence.window().map(Duration::toMillis).orElse(0L));
        out.writeText(sequence.key().map(Field::toString).orElse(""));
    }
}
