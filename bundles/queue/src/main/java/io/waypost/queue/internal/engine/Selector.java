package io.waypost.queue.internal.engine;

import io.waypost.message.Message;
import java.util.function.Predicate;

/**
 * A filter as the engine uses it.
 *
 * @param text empty for none
 */
public record Selector(String text, Predicate<Message> test) {

    public static final Selector EVERYTHING = new Selector("", message -> true);
}
