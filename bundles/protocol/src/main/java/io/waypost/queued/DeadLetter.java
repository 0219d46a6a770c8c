package io.waypost.queued;

/**
 * Why a message is in a dead-letter queue.
 *
 * @param group the one that gave it up, or empty if it was waiting for all
 * @param attempts how often that group was given it
 */
public record DeadLetter(String group, String reason, int attempts) {}
