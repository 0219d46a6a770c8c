package io.waypost.broker.internal;

import io.waypost.broker.FilterEngine;
import io.waypost.dispatcher.Inbox;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One subscription in the index. */
final class Entry {

    static final Comparator<Entry> BY_INBOX = Comparator.comparingLong(entry -> entry.order);

    final Client client;
    final Inbox inbox;
    final long order;
    final int id;
    final TopicPattern pattern;
    final boolean echo;
    final @Nullable Condition condition;

    /** The condition's, where routing finds it without another cache miss. */
    final FilterEngine.@Nullable Tracker tracker;

    /** The permissions, if any, under which the whole pattern may be read, so that no delivery needs a check. */
    private volatile @Nullable Permissions cleared;

    private boolean denied;
    private volatile boolean suspended;
    private long skipped;

    Entry(Client client, Inbox inbox, Wish wish, int flags) {
        this.client = client;
        this.inbox = inbox;
        this.order = inbox.order();
        this.id = wish.id();
        this.pattern = wish.pattern();
        this.condition = wish.condition();
        this.tracker = condition == null ? null : condition.tracker();
        this.echo = (flags & Frames.NO_ECHO) == 0;
        this.suspended = (flags & Frames.SUSPENDED) != 0;
    }

    /** Returns whether these permissions take away the last thing that it could read. Under the client's lock. */
    boolean review(Permissions permissions) {
        Permissions.Reach reach = permissions.reach(Operation.SUBSCRIBE, pattern);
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

    /** Counts a message as skipped if this is suspended. */
    boolean skips() {
        return suspended && countSkip();
    }

    private synchronized boolean countSkip() {
        skipped += suspended ? 1 : 0;
        return suspended;
    }

    /** Returns how many messages it has skipped since it was suspended. No match of a sequence spans a suspension. */
    synchronized long setSuspended(boolean wanted) {
        if (tracker != null && (wanted || suspended)) {
            tracker.reset();
        }
        long count = skipped;
        suspended = wanted;
        skipped = wanted ? count : 0;
        return count;
    }

    /** As {@code subscription-list} shows it. */
    synchronized Map<String, Object> describe() {
        Session session = client.session;
        return Map.of(
                "address", session.address(),
                "name", session.name(),
                "user", session.principal().user(),
                "pattern", pattern.text(),
                "filter", condition == null ? "" : condition.text(),
                "suspended", suspended,
                "skipped", skipped);
    }

    long weight() {
        return new Wish(id, pattern, condition).weight();
    }
}
