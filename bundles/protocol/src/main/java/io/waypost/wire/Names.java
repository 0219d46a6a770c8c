package io.waypost.wire;

/** The built-in actions that clients request, and the notices that the hub sends unasked. */
public final class Names {

    public static final String STATUS = "status";
    public static final String CLIENT_LIST = "client-list";
    public static final String SUBSCRIPTION_LIST = "subscription-list";

    /** Notice: the hub skipped messages for an inbox that was too slow. */
    public static final String SKIPPED = "skipped";

    /** Notice: a change of rules leaves some subscriptions nothing to read. */
    public static final String SUBSCRIPTIONS_DENIED = "subscriptions-denied";

    /** Notice: the broker stopped, and forgot the client's subscriptions. */
    public static final String SUBSCRIPTIONS_LOST = "subscriptions-lost";

    private Names() {}
}
