package io.waypost.filter;

/**
 * A part of a filter that a message fails.
 *
 * @param reason what the message has instead, such as {@code price is 9.5}
 */
public record Mismatch(Filter part, String reason) {}
