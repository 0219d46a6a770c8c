package io.waypost.overlay.internal;

import io.waypost.broker.Crossing;
import io.waypost.broker.Want;
import io.waypost.broker.trace.HubTrace;
import io.waypost.broker.trace.Probe;
import io.waypost.dispatcher.Request;
import io.waypost.overlay.internal.mesh.Loading;
import io.waypost.overlay.internal.mesh.Mesh;
import io.waypost.overlay.internal.mesh.Scouting;
import io.waypost.overlay.internal.routing.Summary;
import io.waypost.peer.PresenceChange;
import io.waypost.time.Threads;
import io.waypost.topic.TopicName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hears what this hub wants and who is here, and has the mesh announce it. Comparing filters takes time, so that is done on
 * a thread of its own, and whatever gathers meanwhile goes out together. Any thread may call it.
 */
final class Herald implements Crossing, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Herald.class);

    private final Mesh mesh;
    private final ExecutorService worker = Threads.bounded("overlay-summary", 1);
    private final Summary summary;
    private Map<Want, Integer> wants = new LinkedHashMap<>();
    private List<PresenceChange> changes = new ArrayList<>();
    private Set<Want> bound = Set.of();
    private boolean scheduled;
    private boolean caughtUp;
    private volatile int cap;
    private volatile boolean widened;

    Herald(Mesh mesh, int cap) {
        this.mesh = mesh;
        this.cap = cap;
        this.summary = new Summary(cap);
    }

    synchronized void setCap(int next) {
        cap = next;
        schedule();
    }

    boolean isWidened() {
        return widened;
    }

    @Override
    public int send(Request request, TopicName topic, byte[] bytes, int from, int to) {
        return mesh.isWanted()
                ? ((Loading) request.shipment(mesh))
                        .publish(request.session().sender(), topic, bytes, from, to, !request.isOffloaded())
                : 0;
    }

    @Override
    public CompletableFuture<List<HubTrace>> trace(Probe probe) {
        return new Scouting(mesh).trace(probe);
    }

    @Override
    public synchronized void wanted(Want want, int change) {
        wants.merge(want, change, (before, more) -> before + more == 0 ? null : before + more);
        schedule();
    }

    /** Takes all that the bindings of queues ask for. */
    @SuppressWarnings("ReferenceEquality") // A change replaces the set.
    synchronized void bound(Set<Want> now) {
        if (now != bound) {
            now.forEach(want -> wanted(want, 1));
            bound.forEach(want -> wanted(want, -1));
            bound = now;
        }
    }

    /** Takes note that it has been told all that there was at the start. */
    synchronized void caughtUp() {
        if (!caughtUp) {
            caughtUp = true;
            schedule();
        }
    }

    synchronized void report(PresenceChange change) {
        changes.add(change);
        schedule();
    }

    private void schedule() {
        if (!scheduled) {
            scheduled = true;
            worker.execute(this::announce);
        }
    }

    private void announce() {
        Map<Want, Integer> changedWants;
        List<PresenceChange> changedPeers;
        boolean whole;
        synchronized (this) {
            whole = caughtUp;
            changedWants = wants;
            changedPeers = changes;
            wants = new LinkedHashMap<>();
            changes = new ArrayList<>();
            scheduled = false;
        }
        summary.setCap(cap);
        changedWants.forEach(summary::change);
        Summary.Difference difference = summary.settle();
        if (summary.isWidened() != widened) {
            widened = !widened;
            LOG.info(
                    widened
                            ? "This hub wants more than its summary may list (maxSummary), so others will send it somewhat more than it wants."
                            : "This hub's summary is exact again.");
        }
        mesh.announce(difference, changedPeers);
        if (whole) {
            mesh.announcedAll();
        }
    }

    @Override
    public void close() {
        Threads.stop(worker);
    }
}
