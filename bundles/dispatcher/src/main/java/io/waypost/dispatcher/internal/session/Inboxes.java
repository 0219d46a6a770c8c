package io.waypost.dispatcher.internal.session;

import io.waypost.bytes.ByteReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The hub's view of one client's listeners, kept current by the client's BACKLOG frames. Any thread may call it. */
final class Inboxes {

    private final HubSession session;
    private final Map<Integer, HubInbox> open = new HashMap<>();
    private final Set<HubInbox> watched = ConcurrentHashMap.newKeySet(0);

    Inboxes(HubSession session) {
        this.session = session;
    }

    synchronized HubInbox open(int id) {
        HubInbox inbox = open.computeIfAbsent(id, key -> new HubInbox(session, id));
        inbox.holds++;
        return inbox;
    }

    void release(HubInbox inbox) {
        synchronized (this) {
            if (--inbox.holds > 0) {
                return;
            }
            open.remove(inbox.id);
        }
        inbox.report(false, false, 0);
    }

    private synchronized @Nullable HubInbox find(int id) {
        return open.get(id);
    }

    /**
     * Reads a report, which lists every inbox that is behind, and returns the client's overall progress.
     *
     * <pre>
     * BACKLOG = progress:i64 { inbox:varint  progress:i64  full:u8 }
     * </pre>
     */
    long readBacklog(ByteReader report) {
        long overall = report.readLong();
        Set<HubInbox> caughtUp = new HashSet<>(watched);
        while (report.remaining() > 0) {
            HubInbox inbox = find(report.readVarint());
            long progress = report.readLong();
            boolean full = report.readByte() != 0;
            if (inbox != null) {
                inbox.report(true, full, progress);
                caughtUp.remove(inbox);
                watched.add(inbox);
            }
        }
        caughtUp.forEach(inbox -> inbox.report(false, false, 0));
        watched.removeAll(caughtUp);
        return overall;
    }

    /** How many the client says are behind. */
    int behind() {
        return watched.size();
    }

    void tick(int stallSeconds) {
        watched.forEach(inbox -> inbox.tick(stallSeconds));
    }

    void releaseSenders() {
        watched.forEach(HubInbox::releaseSenders);
    }
}
