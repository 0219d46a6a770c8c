package io.waypost.broker;

import io.waypost.topic.TopicPattern;
import java.util.Comparator;

/**
 * What a subscription or a binding asks for, apart from who asks.
 *
 * @param filter in the text form, or empty for none
 */
public record Want(TopicPattern pattern, String filter) implements Comparable<Want> {

    private static final Comparator<Want> ORDER =
            Comparator.comparing((Want want) -> want.pattern.text()).thenComparing(Want::filter);

    /** Keeps look-ups logarithmic among wants that were chosen to collide. */
    @Override
    public int compareTo(Want other) {
        return ORDER.compare(this, other);
    }
}
