package io.waypost.broker.internal;

import io.waypost.dispatcher.Inbox;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import java.util.Comparator;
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

    /** The permissions, if any, under which the whole pattern may be read, so that no delivery needs a check. */
    private volatile @Nullable Permissions cleared;

    private boolean denied;

    Entry(Client client, Inbox inbox, int id, TopicPattern pattern, boolean echo) {
        this.client = client;
        this.inbox = inbox;
        this.order = inbox.order();
        this.id = id;
        this.pattern = pattern;
        this.echo = echo;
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

    /** About how much heap a subscription takes. */
    static long weigh(TopicPattern pattern) {
        return 320
                + 2L * pattern.text().length()
                + (pattern.hasWildcard() ? 200L * pattern.levels().size() : 0);
    }
}
