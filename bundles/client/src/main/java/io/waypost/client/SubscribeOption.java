package io.waypost.client;

/** A departure from how a subscription usually works. */
public enum SubscribeOption {
    /** Leaves out what this client publishes itself. */
    NO_ECHO
}
