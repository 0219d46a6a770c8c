package io.waypost.broker.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.WaypostException;
import io.waypost.dispatcher.Answerable;
import io.waypost.dispatcher.Deferred;
import io.waypost.dispatcher.Outlet;
import io.waypost.dispatcher.Request;
import io.waypost.message.Message;
import org.jspecify.annotations.Nullable;

/** The answer to a retained publication, which waits both for that message's write and for the bound queues. */
final class Joint implements Answerable, Deferred {

    private final Request request;

    private volatile @Nullable Deferred whole;
    private int missing = 2;
    private int count;
    private @Nullable WaypostException refusal;

    Joint(Request request) {
        this.request = request;
    }

    /** The first call, to this or to {@link #confirm}, must come while the request is being handled. */
    @Override
    public Deferred defer(int moreBytes) {
        if (whole == null) {
            whole = request.defer(moreBytes);
        }
        return this;
    }

    @Override
    public Outlet outlet() {
        return requireNonNull(whole).outlet();
    }

    @Override
    public synchronized void confirm(int receivers) {
        defer(0);
        count += receivers;
        if (--missing > 0) {
            return;
        }
        if (refusal == null) {
            requireNonNull(whole).confirm(count);
        } else {
            requireNonNull(whole).refuse(refusal);
        }
    }

    @Override
    public void reply(Message answer) {
        throw new IllegalStateException("A publication is answered with a count.");
    }

    @Override
    public synchronized void refuse(WaypostException reason) {
        refusal = reason;
        confirm(0);
    }
}
