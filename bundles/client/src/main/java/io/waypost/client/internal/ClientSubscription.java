package io.waypost.client.internal;

import io.waypost.client.Subscription;
import io.waypost.topic.TopicPattern;
import java.util.List;

/** A subscription as the client keeps it, to route its deliveries and to restore it. */
final class ClientSubscription implements Subscription {

    /** How the hub stands with a subscription. */
    enum State {
        /** The caller of subscribe is still waiting. */
        ASKED,
        ACTIVE,
        LOST,
        RESTORING
    }

    final int id;
    final ListenerQueue queue;
    final int flags;
    final boolean hasWildcard;

    /** The list that most of its deliveries show. */
    final List<Subscription> alone = List.of(this);

    volatile boolean closed;

    /** Both guarded by {@link Subscriptions}. */
    State state = State.ASKED;

    boolean refusalReported;

    private final String pattern;
    private final Subscriptions owner;

    ClientSubscription(Subscriptions owner, int id, TopicPattern pattern, ListenerQueue queue, int flags) {
        this.owner = owner;
        this.id = id;
        this.pattern = pattern.text();
        this.hasWildcard = pattern.hasWildcard();
        this.queue = queue;
        this.flags = flags;
    }

    @Override
    public String pattern() {
        return pattern;
    }

    @Override
    public void close() {
        owner.unsubscribe(List.of(this));
    }

    @Override
    public String toString() {
        return pattern;
    }
}
