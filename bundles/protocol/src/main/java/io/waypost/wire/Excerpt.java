package io.waypost.wire;

import io.waypost.ErrorCode;
import io.waypost.message.Message;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * How much of a long list an action is asked for.
 *
 * @param count the most rows
 * @param search what one of a row's names must contain, in any letter case; empty for all
 */
public record Excerpt(long count, String search) {
    public static final Excerpt WHOLE = new Excerpt(Long.MAX_VALUE, "");

    public Excerpt {
        if (count < 0) {
            throw ErrorCode.INVALID.because("The count cannot be negative.");
        }
        search = search.toLowerCase(Locale.ROOT);
    }

    public static Excerpt of(Message request) {
        return new Excerpt(
                request.has("count") ? request.integer("count") : WHOLE.count,
                request.has("search") ? request.string("search") : "");
    }

    public boolean finds(String... names) {
        return search.isEmpty()
                || Stream.of(names)
                        .anyMatch(name -> name.toLowerCase(Locale.ROOT).contains(search));
    }
}
