package io.waypost.broker.internal;

import io.waypost.broker.FilterEngine;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription asks of a message beyond its topic. It keeps text and not trees, which are several times the size.
 *
 * @param text the filter, or the sequence in words
 * @param steps a sequence's filters as they were sent, or none
 */
record Condition(
        Filtering owner,
        String text,
        List<String> steps,
        FilterEngine.Compiled compiled,
        FilterEngine.@Nullable Tracker tracker) {

    static Condition of(Filtering owner, Filter filter, String text) {
        return new Condition(owner, text, List.of(), owner.engine.compile(filter), null);
    }

    static Condition of(Filtering owner, Sequence sequence, List<String> steps, FilterEngine.Losses losses) {
        return new Condition(
                owner,
                sequence.toString(),
                List.copyOf(steps),
                owner.engine.compile(sequence.anyStep()),
                owner.engine.track(sequence, losses));
    }

    /** Matches the messages that the subscription takes notice of. */
    Filter filter() {
        return steps.isEmpty()
                ? Filter.parse(text)
                : Filter.anyOf(steps.stream().map(Filter::parse).toList());
    }

    long weight() {
        return 2L * text.length() + compiled.weight() + (tracker == null ? 0 : 2L * text.length() + tracker.weight());
    }
}
