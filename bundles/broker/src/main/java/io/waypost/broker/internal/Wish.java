package io.waypost.broker.internal;

import io.waypost.topic.TopicPattern;
import org.jspecify.annotations.Nullable;

/** A subscription that has been asked for. */
record Wish(int id, TopicPattern pattern, @Nullable Condition condition) {

    /** About how much heap it takes once it is made. */
    long weight() {
        return 320
                + 2L * pattern.text().length()
                + (pattern.hasWildcard() ? 200L * pattern.levels().size() : 0)
                + (condition == null ? 0 : condition.weight());
    }
}
