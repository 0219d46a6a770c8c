package io.waypost.broker.internal;

import io.waypost.broker.FilterEngine;
import io.waypost.dispatcher.Inbox;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The way from a pattern to an inbox: all that delivering needs of a subscription. Those that differ only in their filters
 * share one, so that a match among very many of them fetches nothing cold from memory.
 */
final class Route {

    static final Comparator<Route> BY_INBOX = Comparator.comparingLong(route -> route.order);

    /** The id of a route in a filter index, which gives the subscription's id with each match. */
    static final int IN_INDEX = -1;

    /** What subscriptions must have in common to share a route. */
    record Key(int inbox, TopicPattern pattern, boolean echo) implements Comparable<Key> {

        private static final Comparator<Key> ORDER = Comparator.comparingInt(Key::inbox)
                .thenComparing(key -> key.pattern.text())
                .thenComparing(Key::echo);

        /** Keeps look-ups logarithmic among patterns that were chosen to collide. */
        @Override
        public int compareTo(Key other) {
            return ORDER.compare(this, other);
        }
    }

    /** One inbox of one client. */
    record Listener(Session session, int inbox) {}

    final Client client;
    final Key key;
    final Inbox inbox;
    final long order;
    final boolean echo;
    final int id;
    final FilterEngine.@Nullable Tracker tracker;

    /** How many subscriptions take it. Guarded by the client's lock. */
    int users;

    /** The permissions, if any, under which the whole pattern may be read, so that no delivery needs a check. */
    private volatile @Nullable Permissions cleared;

    private boolean denied;

    /** How many messages each suspended subscription has skipped, by id. Null while none is suspended. */
    private volatile @Nullable Map<Integer, Long> skipped;

    Route(Client client, Key key, int id, FilterEngine.@Nullable Tracker tracker) {
        this.client = client;
        this.key = key;
        this.inbox = client.session.openInbox(key.inbox);
        this.order = inbox.order();
        this.echo = key.echo;
        this.id = id;
        this.tracker = tracker;
        review(client.session.permissions());
    }

    Listener listener() {
        return new Listener(client.session, key.inbox);
    }

    TopicPattern pattern() {
        return key.pattern;
    }

    /** Returns whether these permissions take away the last thing that it could read. Under the client's lock. */
    boolean review(Permissions permissions) {
        Permissions.Reach reach = permissions.reach(Operation.SUBSCRIBE, key.pattern);
        boolean wasDenied = denied;
        cleared = reach == Permissions.Reach.ALL ? permissions : null;
        denied = reach == Permissions.Reach.NONE;
        return denied && !wasDenied;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean mayRead(TopicName topic) {
        Permissions current = client.session.permissions();
        return current == cleared || current.allows(Operation.SUBSCRIBE, topic);
    }

    /** Counts a message as skipped if that subscription is suspended. */
    boolean skips(int subscription) {
        return skipped != null && countSkip(subscription);
    }

    private synchronized boolean countSkip(int subscription) {
        return skipped != null && skipped.computeIfPresent(subscription, (same, count) -> count + 1) != null;
    }

    /** How many messages it has skipped, if it is suspended. */
    synchronized Optional<Long> skippedBy(int subscription) {
        return Optional.ofNullable(skipped).map(counts -> counts.get(subscription));
    }

    /** Returns how many messages it has skipped since it was suspended. No match of a sequence spans a suspension. */
    synchronized long setSuspended(int subscription, boolean suspended) {
        Optional<Long> before = skippedBy(subscription);
        if (suspended != before.isPresent()) {
            Map<Integer, Long> counts = Objects.requireNonNullElseGet(skipped, HashMap::new);
            counts.compute(subscription, (same, old) -> suspended ? (Long) 0L : null);
            skipped = counts.isEmpty() ? null : counts;
            if (tracker != null) {
                tracker.reset();
            }
        }
        return before.orElse(0L);
    }
}
