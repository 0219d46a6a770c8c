package io.waypost.message;

/**
 * Who sent a message, as the hub knows it.
 *
 * @param hub the name of the hub that took the message in
 * @param user the user that the sender logged in as
 * @param name the name that the sender goes by
 * @param address the sender's connection, which can be sent to while it lasts
 */
public record Sender(String hub, String user, String name, String address) {}
