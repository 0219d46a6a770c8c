package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.text.Printable;
import io.waypost.wire.HubFrames;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * What comes from one other hub. It takes only the parcel that is next in its stream, whichever way that has come, so
 * nothing is seen twice or out of order. Its lock keeps the feeding of the envoy in order, and is taken before the mesh's.
 */
final class Inbound {

    /** One stream. Any thread may read it, to make an ACK. */
    private static final class InStream {

        final Node origin;
        final long id;
        volatile long received;
        volatile long granted;

        InStream(Node origin, long id) {
            this.origin = origin;
            this.id = id;
        }
    }

    final FarState state;
    final LongAdder refusals = new LongAdder();

    private final Mesh mesh;
    private final Remote remote;
    private final AtomicReference<@Nullable WaypostException> unreported = new AtomicReference<>();
    private volatile @Nullable InStream stream;

    /** The latest that has been given up after it had brought anything, and the id of the latest of all. */
    private volatile @Nullable InStream previous;

    private volatile long latestId;
    private volatile List<String> via = List.of();
    private long acknowledged;
    private boolean ackDue;
    private int missedAttempt = -1;
    private boolean sawPublications;

    Inbound(Mesh mesh, Remote remote) {
        this.mesh = mesh;
        this.remote = remote;
        this.state = new FarState(mesh, remote);
    }

    List<String> via() {
        return via;
    }

    /** The stream that the other hub may still take for open, or 0. */
    long droppedStream() {
        return stream == null ? latestId : 0;
    }

    /** Returns whether {@link #endOfRead} must follow. */
    boolean receive(Packet packet, Stop stop, Gate in) {
        if (packet.kind() == Kind.ACK) {
            mesh.change(() -> {
                if (packet.origin().equals(remote.node)) {
                    remote.outbound.acknowledge(stop, packet.body().reader());
                }
            });
            return false;
        }
        synchronized (this) {
            // Without a route back there is no way to answer, and the other hub asks again.
            if (!packet.origin().equals(remote.node) || remote.outbound.stream() == null) {
                return false;
            }
            switch (packet.kind()) {
                case RESET -> remote.restart(stop.stream());
                case OPEN -> open(packet, stop);
                default -> {
                    return follow(packet, stop, in);
                }
            }
            return false;
        }
    }

    private void open(Packet packet, Stop stop) {
        if (stop.stream() > latestId) {
            if (stream != null) {
                remote.envoy.failRequests(
                        "The hub %s has lost touch with this one.".formatted(Printable.quote(remote.name)));
                retire();
            }
            stream = new InStream(packet.origin(), stop.stream());
            latestId = stop.stream();
            acknowledged = 0;
            missedAttempt = -1;
            remote.restart(packet.body().reader().readLong());
            mesh.change(remote.outbound::hurry);
        }
        follow(packet, stop, null);
    }

    private boolean follow(Packet packet, Stop stop, @Nullable Gate in) {
        InStream current = stream;
        if (current == null || current.id != stop.stream()) {
            answer(Kind.RESET, new Stop(packet.origin(), 0, stop.stream(), 0, 0, false), Body.EMPTY);
            return false;
        }
        boolean paused = remote.envoy.isPaused();
        boolean missing = stop.position() > current.received && !paused;
        boolean holdsParcel = packet.kind() == Kind.DATA || packet.kind() == Kind.STATE;
        if (!holdsParcel || (missing && stop.attempt() != missedAttempt)) {
            missedAttempt = missing ? stop.attempt() : missedAttempt;
            acknowledge(current, stop.attempt(), missing);
        }
        if (!holdsParcel || stop.position() != current.received || paused) {
            return false;
        }
        take(packet, Sieve.sift(mesh.view, packet, List.of(stop), in, null));
        current.received = stop.position() + packet.body().weight();
        ackDue |= stop.flagged();
        return true;
    }

    private void take(Packet packet, Body body) {
        if (!packet.via().equals(via)) {
            via = packet.via();
            remote.envoy.via(via);
        }
        if (packet.kind() == Kind.STATE) {
            state.take(body);
        } else {
            sawPublications |= body.has(Body.PUBLICATIONS);
            remote.envoy.take(body.bytes(), body.from(), body.to());
        }
    }

    synchronized void endOfRead() {
        remote.envoy.flush();
        InStream current = stream;
        if (ackDue && current != null) {
            acknowledge(current, 0, false);
        }
    }

    private void acknowledge(InStream current, int attempt, boolean missing) {
        ackDue = false;
        acknowledged = current.received;
        sendAck(current, attempt, missing);
    }

    private void sendAck(InStream current, int attempt, boolean missing) {
        long received = current.received;
        if (remote.envoy.hasCredit()) {
            current.granted = received;
        }
        InStream last = previous;
        ByteWriter rest = new ByteWriter(3 * Long.BYTES)
                .writeLong(current.granted)
                .writeLong(last == null ? 0 : last.id)
                .writeLong(last == null ? 0 : last.received);
        answer(Kind.ACK, new Stop(current.origin, 0, current.id, received, attempt, missing), Body.of(rest, 0, 0));
    }

    private void answer(Kind kind, Stop stop, Body body) {
        mesh.router.send(kind, List.of(stop), body, HubLink::flush);
    }

    /** On any thread, which may hold another hub's lock. */
    void credited() {
        InStream current = stream;
        if (current != null && current.received - current.granted >= OutStream.WINDOW / 2) {
            sendAck(current, 0, false);
        }
    }

    /** On any thread. A no by rule or hook is meant, and a full queue keeps nothing from subscribers. */
    void refused(WaypostException reason) {
        refusals.increment();
        if (reason.code() != ErrorCode.DENIED && reason.code() != ErrorCode.FULL) {
            unreported.set(reason);
        }
    }

    synchronized void tick() {
        InStream current = stream;
        if (current != null
                && (current.received != acknowledged
                        || (current.granted != current.received && remote.envoy.hasCredit()))) {
            acknowledge(current, 0, false);
        }
        WaypostException refusal = unreported.getAndSet(null);
        if (refusal != null) {
            reportGap(
                    refusal.code(),
                    "This hub refused a publication from %s. "
                            + refusal.getMessage().replace("%", "%%"));
        }
    }

    private void retire() {
        InStream current = stream;
        if (current != null && current.received > 0) {
            previous = current;
        }
        stream = null;
    }

    /** Gives the stream up. Returns whether publications have come since the last time, so that more may be missing. */
    synchronized boolean drop(boolean forGood) {
        retire();
        if (forGood) {
            previous = null;
            latestId = 0;
        }
        boolean saw = sawPublications;
        sawPublications = false;
        return saw;
    }

    /** Tells all subscribers that anything may be missing. The sentence has a {@code %s} for the other hub. */
    void reportGap(ErrorCode code, String sentence) {
        ByteWriter frame = new ByteWriter();
        HubFrames.endMissed(frame, false, code.because(sentence.formatted(Printable.quote(remote.name))));
        feed(List.of(frame));
    }

    /** Gives the envoy frames that this hub has made itself. */
    synchronized void feed(List<ByteWriter> frames) {
        frames.forEach(some -> remote.envoy.take(some.array(), 0, some.size()));
        remote.envoy.flush();
    }
}
