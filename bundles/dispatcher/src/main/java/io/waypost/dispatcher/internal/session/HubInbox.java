package io.waypost.dispatcher.internal.session;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.Inbox;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.internal.flow.Credit;
import io.waypost.dispatcher.internal.flow.Memory;
import io.waypost.dispatcher.internal.flow.Valve;
import io.waypost.message.Message;
import io.waypost.wire.Names;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One listener of a client. While the client says that it is full, its senders are held as for a full outbox. Shedding
 * it leaves the connection alone: its messages are skipped and counted until it has room, and then the client is told.
 */
final class HubInbox implements Inbox, Valve.Gauge, Credit.Receiver {

    final HubSession session;
    final int id;

    /** Guarded by {@link Inboxes}. */
    int holds;

    /** The last round that delivered here. Senders race for it, which at worst makes one list this inbox twice. */
    long round;

    /** Made when first needed, since few inboxes ever fall behind. */
    private volatile @Nullable Valve valve;

    private volatile boolean behind;
    private volatile boolean full;
    private volatile long progress;
    private volatile @Nullable String shedFor;
    private long skipped;
    private Losses.@Nullable Row drops;

    HubInbox(HubSession session, int id) {
        this.session = session;
        this.id = id;
    }

    /** Counts a message as skipped if this inbox is being shed. */
    boolean skips() {
        if (shedFor == null) {
            return false;
        }
        synchronized (this) {
            if (shedFor == null) {
                return false;
            }
            skipped++;
            requireNonNull(drops).add(1);
        }
        session.tally.add(Tally.Count.SENT_DROPPED, 1);
        return true;
    }

    @Override
    public boolean isShed() {
        return shedFor != null;
    }

    void holdIfFull(Credit sender) {
        if (full) {
            requireNonNull(valve).holdIfFull(sender);
        }
    }

    void report(boolean isBehind, boolean isFull, long newProgress) {
        boolean recovered;
        synchronized (this) {
            if (isBehind && valve == null) {
                valve = new Valve(this);
            }
            behind = isBehind;
            full = isFull;
            progress = newProgress;
            recovered = !isFull && shedFor != null;
            if (recovered) {
                Message notice = Message.builder()
                        .attribute("inbox", id)
                        .attribute("code", ErrorCode.TOO_SLOW.number())
                        .attribute("count", skipped)
                        .attribute("reason", shedFor)
                        .build();
                session.queueNotice(Names.SKIPPED, notice);
                skipped = 0;
                shedFor = null;
            }
        }
        if (recovered) {
            session.line.connection.flush();
        }
        releaseSenders();
    }

    void releaseSenders() {
        Valve current = valve;
        if (current != null) {
            current.releaseIfRoom();
        }
    }

    void tick(int stallSeconds) {
        String offence = requireNonNull(valve).tick(stallSeconds);
        if (offence == null) {
            Optional.ofNullable(shedFor).ifPresent(this::listDrops);
            return;
        }
        String reason = "A listener's queue %s.".formatted(offence);
        synchronized (this) {
            if (!full) {
                return;
            }
            listDrops(reason);
            shedFor = reason;
        }
        session.exchange.sheddings.record(session, "slow_listener", reason);
        releaseSenders();
    }

    /** Keeps its row among the latest for as long as it is shed. */
    private synchronized void listDrops(String reason) {
        drops = session.exchange.losses.rowOf(
                session.principal().user(), session.name(), Losses.Kind.DROPPED, "slow_listener", reason);
    }

    @Override
    public Memory.Level level() {
        return full && shedFor == null && session.isOpen() ? Memory.Level.FULL : Memory.Level.ROOM;
    }

    @Override
    public long progress() {
        return progress;
    }

    @Override
    public boolean isIdle() {
        return !behind && session.isOpen() && session.line.outbox.weight() == 0;
    }

    @Override
    public Session session() {
        return session;
    }

    @Override
    public long order() {
        return (long) session.number() << Integer.SIZE | id;
    }

    @Override
    public void release() {
        session.inboxes.release(this);
    }
}
