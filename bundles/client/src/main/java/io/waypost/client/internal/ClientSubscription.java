package io.waypost.client.internal;

import io.waypost.bytes.ByteWriter;
import io.waypost.client.Subscription;
import io.waypost.filter.Filter;
import io.waypost.wire.Frames;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A subscription as the client keeps it, to route its deliveries and to restore it. */
final class ClientSubscription extends Standing implements Subscription {

    final int id;
    final Wanted wanted;

    // What each delivery needs of what is wanted, where it costs no further cache miss.
    final boolean hasWildcard;
    final boolean isSequence;
    private final String pattern;

    /** The list that most of its deliveries show. */
    final List<Subscription> alone = List.of(this);

    /** Guarded by {@link Standings}. */
    boolean suspended;

    private final int options;
    private final Subscriptions owner;

    ClientSubscription(Subscriptions owner, int id, Wanted wanted, ListenerQueue queue, int options) {
        super(queue);
        this.owner = owner;
        this.id = id;
        this.wanted = wanted;
        this.pattern = wanted.pattern().text();
        this.hasWildcard = wanted.pattern().hasWildcard();
        this.isSequence = wanted.sequence() != null;
        this.options = options;
    }

    /** Those of its SUBSCRIBE. */
    int flags() {
        return options | wanted.layout() | (suspended ? Frames.SUSPENDED : 0);
    }

    byte[] encode() {
        ByteWriter out = new ByteWriter().writeVarint(id);
        wanted.writeTo(out);
        return out.toArray();
    }

    @Override
    Pending askAgain() {
        return owner.ask(this, 1, encode(), true);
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
    public Filter filter() {
        return wanted.filter();
    }

    @Override
    public void suspend() {
        owner.setSuspended(this, true);
    }

    @Override
    public long resume() {
        return owner.setSuspended(this, false);
    }

    @Override
    public CompletableFuture<Integer> recall() {
        return owner.recall(this);
    }

    @Override
    public void close() {
        owner.unsubscribe(List.of(this));
    }

    @Override
    public String toString() {
        return wanted.needsEngine() ? pattern + " where " + (isSequence ? wanted.sequence() : filter()) : pattern;
    }
}
