package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.hubs.Channel;
import io.waypost.dispatcher.hubs.Shipper;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import io.waypost.topic.TopicName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The way to one other hub, over a succession of streams. While there is none, or its backlog is being shed, publications
 * for it are counted, and it is told of them afterwards. Any thread may call what a {@link Channel} has; the rest is guarded
 * by the mesh.
 */
final class Outbound implements Channel {

    /** What may gather that slows nobody: state, refusals, and clients' answers while it is shed. */
    private static final long MOST_UNRESTRAINED_BYTES = 64 << 20;

    /** Links time out much sooner. This is for a route that is up and leads nowhere, and must outlast one large message. */
    private static final int DEAF_TICKS = Ticker.ticks(Duration.ofMinutes(10));

    private static final int OPENING_TICKS = 5 * Ticker.TICKS_A_SECOND;

    /** Publications that had gone when their stream was given up. The other hub says later whether it got them. */
    private record Doubt(long stream, long end, Losses losses, long count) {}

    final Remote remote;
    final LongAdder missed = new LongAdder();

    private final Mesh mesh;

    private final Losses losses = new Losses();
    private final List<Doubt> doubts = new ArrayList<>(0);
    private volatile @Nullable OutStream stream;
    private volatile @Nullable WaypostException obstacle;
    private volatile long answers;
    private WaypostException lossReason;

    /** The backlog when it was shed, or 0 if it is not. */
    private volatile long shedAt;

    Outbound(Mesh mesh, Remote remote) {
        this.mesh = mesh;
        this.remote = remote;
        this.obstacle = unreachable();
        this.lossReason = cutOff();
    }

    private WaypostException unreachable() {
        return ErrorCode.UNDELIVERABLE.because("The hub %s is unreachable.".formatted(Printable.quote(remote.name)));
    }

    private WaypostException cutOff() {
        return ErrorCode.DISCONNECTED.because(
                "The hub %s could not reach this one.".formatted(Printable.quote(mesh.self.name())));
    }

    @Nullable
    OutStream stream() {
        return stream;
    }

    void begin(Node node) {
        OutStream fresh = new OutStream(node, remote.slot, mesh.nextStream(), mesh.hubs::charge);
        stream = fresh;
        obstacle = null;
        probe(fresh);
    }

    /** Gives the stream up, and returns the frames that tell this hub's senders. */
    List<ByteWriter> abandon() {
        OutStream old = stream;
        stream = null;
        shedAt = 0;
        obstacle = unreachable();
        lossReason = cutOff();
        List<ByteWriter> bounces = new ArrayList<>();
        if (old != null) {
            old.abandon((parcel, end) -> bounces.add(lose(parcel, old.id, end)));
        }
        return bounces;
    }

    private ByteWriter lose(Parcel parcel, long streamId, long end) {
        Wreck wreck = new Wreck(
                parcel.body,
                remote.slot,
                ErrorCode.UNDELIVERABLE.because(
                        end < 0
                                ? "It is unreachable, and the message was never sent."
                                : "It became unreachable, and the message may not have arrived."));
        if (end < 0) {
            losses.addAll(wreck.losses);
            miss(wreck.publications);
        } else if (!wreck.losses.isEmpty()) {
            doubts.add(new Doubt(streamId, end, wreck.losses, wreck.publications));
        }
        return wreck.bounces;
    }

    private void miss(long publications) {
        missed.add(publications);
        mesh.view.missed.add(publications);
    }

    /** Counts a publication as missed if it cannot be sent now. Any thread may call it. */
    boolean skips(TopicName topic) {
        if (obstacle == null) {
            return false;
        }
        losses.add(topic.toString(), 1);
        miss(1);
        return true;
    }

    /** It must be followed by {@link #pump}. */
    void add(Parcel parcel) {
        OutStream current = stream;
        if (current == null && parcel.kind == Kind.DATA) {
            ByteWriter bounces = lose(parcel, 0, -1);
            mesh.later(() -> remote.inbound.feed(List.of(bounces)));
        } else if (current != null && (parcel.kind == Kind.DATA || current.isOpen())) {
            current.add(parcel, false);
        }
    }

    /** Sends what the window allows. Hubs that are due the same parcel get it in the same packet, even somewhat early. */
    void pump() {
        OutStream own = stream;
        while (own != null && mesh.router.hasRoomFor(own.node)) {
            Parcel parcel = own.next(OutStream.WINDOW);
            if (parcel == null) {
                return;
            }
            List<Stop> stops = new ArrayList<>(parcel.streams.size());
            for (OutStream each : parcel.streams) {
                if (parcel.equals(each.next(2L * OutStream.WINDOW))
                        && (each.equals(own) || mesh.router.hasRoomFor(each.node))) {
                    stops.add(each.take(parcel));
                }
            }
            mesh.router.send(parcel.kind, stops, parcel.body, mesh::touch);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock, and read without it.
    void acknowledge(Stop ack, ByteReader rest) {
        OutStream current = stream;
        if (current == null || current.id != ack.stream()) {
            return;
        }
        for (OutStream.Sent again : current.acknowledge(ack, rest.readLong())) {
            mesh.router.send(
                    again.parcel().kind,
                    List.of(current.stop(again.position(), true)),
                    again.parcel().body,
                    mesh::touch);
        }
        answers++;
        if (!current.isOpen()) {
            open(current, rest.readLong(), rest.readLong());
        }
        if (shedAt > 0 && current.backlogBytes() <= shedAt / 2) {
            shedAt = 0;
            report(current, false);
        }
        pump();
        mesh.later(remote.envoy::drained);
    }

    private void open(OutStream current, long previousStream, long previousPosition) {
        current.open();
        for (Doubt doubt : doubts) {
            if (doubt.stream != previousStream || doubt.end > previousPosition) {
                losses.addAll(doubt.losses);
                miss(doubt.count);
            }
        }
        doubts.clear();
        mesh.own.snapshot().forEach(body -> current.add(new Parcel(Kind.STATE, body), false));
        report(current, true);
    }

    /** Ends the skipping, and tells the other hub what it has missed: ahead of the backlog if that came later. */
    private void report(OutStream current, boolean first) {
        if (!losses.isEmpty()) {
            List<Body> bodies = losses.report(lossReason);
            if (first) {
                Collections.reverse(bodies);
            }
            bodies.forEach(body -> current.add(new Parcel(Kind.DATA, body), first));
        }
        obstacle = shedAt > 0 ? obstacle : null;
    }

    /** Asks again at once, since the other hub has just shown that it has a route. */
    void hurry() {
        OutStream current = stream;
        if (current != null && !current.isOpen()) {
            probe(current);
        }
    }

    private void probe(OutStream current) {
        Body body = current.isOpen()
                ? Body.EMPTY
                : Body.of(new ByteWriter(Long.BYTES).writeLong(remote.inbound.droppedStream()), 0, 0);
        mesh.router.send(current.isOpen() ? Kind.PROBE : Kind.OPEN, List.of(current.end()), body, mesh::touch);
    }

    /** Returns whether the stream has to be given up. */
    boolean tick() {
        OutStream current = stream;
        if (current == null) {
            return false;
        }
        if (current.tick()) {
            probe(current);
        }
        if (current.isOpen() && obstacle == null) {
            // A publisher may have seen the obstacle just before it went.
            report(current, false);
        }
        pump();
        long unrestrained = Math.max(current.unrestrainedBytes(), shedAt > 0 ? current.backlogBytes() - shedAt : 0);
        return unrestrained > MOST_UNRESTRAINED_BYTES
                || current.unansweredTicks() > (current.isOpen() ? DEAF_TICKS : OPENING_TICKS);
    }

    /** For a stream that follows one which got no answer. It takes nothing until it has one. */
    void doubt() {
        obstacle = ErrorCode.UNDELIVERABLE.because(
                "The hub %s does not answer. A link on the way may lack a relay rule for this hub."
                        .formatted(Printable.quote(remote.name)));
    }

    boolean isShed() {
        return shedAt > 0;
    }

    @Override
    public long backlogBytes() {
        OutStream current = stream;
        return current == null || shedAt > 0 ? 0 : current.backlogBytes();
    }

    @Override
    public long progress() {
        return answers;
    }

    @Override
    public @Nullable WaypostException obstacle() {
        return obstacle;
    }

    @Override
    public Shipper shipper() {
        return mesh;
    }

    @Override
    public void shed(String reason) {
        mesh.change(() -> {
            shedAt = Math.max(shedAt, backlogBytes());
            if (shedAt > 0) {
                obstacle = ErrorCode.UNDELIVERABLE.because(
                        "The hub %s is too far behind, and is being skipped.".formatted(Printable.quote(remote.name)));
                lossReason = ErrorCode.TOO_SLOW.because(
                        "At the hub %s: %s".formatted(Printable.quote(mesh.self.name()), reason));
            }
        });
    }

    @Override
    public void credited() {
        remote.inbound.credited();
    }

    @Override
    public void refused(WaypostException reason) {
        remote.inbound.refused(reason);
    }
}
