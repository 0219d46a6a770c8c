package io.waypost.message;

/**
 * Who sent a message, as the hub knows it.
 *
 * @param hub the name of the hub that took the message in
 * @param user the user that the sender logged in as
 * @param name the name that the sender chose for its client
 */
public record Sender(String hub, String user, String name) {}
