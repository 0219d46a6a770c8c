package io.waypost.wire;

import io.waypost.queued.QueueNames;
import java.util.Set;

/** The built-in actions that clients request, and the notices that the hub sends unasked. */
public final class Names {

    public static final String STATUS = "status";
    public static final String IDENTIFY = "identify";
    public static final String ACTION_LIST = "action-list";
    public static final String CLIENT_LIST = "client-list";
    public static final String CLIENT_DISCONNECT = "client-disconnect";
    public static final String LOSS_LIST = "loss-list";
    public static final String TRACE = "trace";
    public static final String SUBSCRIPTION_LIST = "subscription-list";
    public static final String SUBSCRIPTION_SUSPEND = "subscription-suspend";
    public static final String SUBSCRIPTION_RESUME = "subscription-resume";
    public static final String PEER_LIST = "peer-list";
    public static final String WATCH = "watch";
    public static final String WATCH_SUSPEND = "watch-suspend";
    public static final String WATCH_RESUME = "watch-resume";
    public static final String UNWATCH = "unwatch";
    public static final String LISTEN = "listen";
    public static final String UNLISTEN = "unlisten";
    public static final String LINK = "link";
    public static final String UNLINK = "unlink";

    public static final String HUB_CONNECT = "hub-connect";
    public static final String HUB_DISCONNECT = "hub-disconnect";
    public static final String HUB_LINKS = "hub-links";
    public static final String HUB_ROUTES = "hub-routes";
    public static final String TOPOLOGY = "topology";

    /** Notice: an inbox has missed messages, or may have. */
    public static final String SKIPPED = "skipped";

    /** Notice: a change of rules leaves some subscriptions nothing to read. */
    public static final String SUBSCRIPTIONS_DENIED = "subscriptions-denied";

    /** Notice: the hub dropped begun matches of a sequence. */
    public static final String MATCHES_DROPPED = "matches-dropped";

    /** Notice: the broker or its filter engine stopped, and forgot the client's subscriptions or the filtered ones. */
    public static final String SUBSCRIPTIONS_LOST = "subscriptions-lost";

    /** Notice: the client has been linked with another. */
    public static final String LINKED = "linked";

    /** Notice: a link has ended. */
    public static final String UNLINKED = "unlinked";

    /** Notice: the hub has stopped sending to an inbox that was watching, listening or consuming. */
    public static final String INBOX_LOST = "inbox-lost";

    /** The actions by which clients find, watch and link each other, which rules of their own govern. */
    public static final Set<String> PEER_ACTIONS =
            Set.of(PEER_LIST, WATCH, WATCH_SUSPEND, WATCH_RESUME, UNWATCH, LISTEN, UNLISTEN, LINK, UNLINK);

    private static final Set<String> OPEN_ACTIONS = Set.of(IDENTIFY, SUBSCRIPTION_SUSPEND, SUBSCRIPTION_RESUME);

    private Names() {}

    /** Anyone who has logged in may ask who the hub is, and manage subscriptions of their own. */
    public static boolean needsCallRule(String action) {
        return !PEER_ACTIONS.contains(action)
                && !OPEN_ACTIONS.contains(action)
                && !QueueNames.OPEN_ACTIONS.contains(action);
    }
}
