package io.waypost.client.internal;

import io.waypost.client.Subscription;
import io.waypost.topic.TopicPattern;
import java.util.List;

/** A subscription as the client keeps it, to route its deliveries and to restore it. */
final class ClientSubscription extends Standing implements Subscription {

    final int id;
    final int flags;
    final boolean hasWildcard;

    /** The list that most of its deliveries show. */
    final List<Subscription> alone = List.of(this);

    private final String pattern;
    private final Subscriptions owner;

    ClientSubscription(Subscriptions owner, int id, TopicPattern pattern, ListenerQueue queue, int flags) {
        super(queue);
        this.owner = owner;
        this.id = id;
        this.pattern = pattern.text();
        this.hasWildcard = pattern.hasWildcard();

        this.flags = flags;
    }

    @Override
    Pending askAgain() {
        return owner.ask(List.of(this), true);
    }

    @Override
    void forgotten() {
        owner.forgotten(this);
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
