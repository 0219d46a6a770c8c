package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.overlay.internal.routing.Advert;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.peer.LinkCosts;
import io.waypost.text.Printable;
import io.waypost.wire.Frames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The overlay's end of one link. Any thread may call it; what it hears comes on the link's reading thread. */
public final class Neighbour implements HubLink.Listener {

    private static final int VERSION = 1;
    private static final int NAMES_REPORTED = 5;

    public final HubLink link;

    /** Completes once the two have greeted each other, and fails if the link ends first. */
    public final CompletableFuture<Neighbour> greeted = new CompletableFuture<>();

    public final CompletableFuture<WaypostException> ended = new CompletableFuture<>();

    /** All the routes that it offers, whatever the rules say. Guarded by the mesh, as are the next two. */
    final Map<Node, Advert> offers = new LinkedHashMap<>();

    /** The rules under which the routes were taken. */
    @Nullable
    Gate judgedBy;

    int clashTicks;

    private final Mesh mesh;
    private final boolean dialled;
    private final LongAdder bytesSent = new LongAdder();
    private final LongAdder bytesReceived = new LongAdder();
    private final Set<HubLink> touched = new LinkedHashSet<>();
    private final Set<Remote> fed = new LinkedHashSet<>();
    private volatile Gate gate;
    private volatile int cost;
    private volatile boolean removed;
    private volatile @Nullable Node node;
    private boolean heardRoutes;

    /** The cost is 0 for a link that the neighbour has dialled, until it has said. */
    Neighbour(Mesh mesh, HubLink link, int cost) {
        this.mesh = mesh;
        this.link = link;
        this.cost = cost;
        this.dialled = cost > 0;
        this.gate = Gate.of(link, 0);
    }

    public int cost() {
        return cost;
    }

    /** Whether the operator of the other hub has removed the link. */
    public boolean wasRemoved() {
        return removed;
    }

    @Nullable
    Node node() {
        return node;
    }

    @SuppressWarnings("ReferenceEquality") // A change of rules replaces the object.
    Gate gate() {
        Gate current = gate;
        if (current.permissions() != link.permissions()) {
            current = Gate.of(link, current.maxMessageBytes());
            gate = current;
        }
        return current;
    }

    void send(ByteWriter head, Body body) {
        bytesSent.add((long) head.size() + body.size());
        link.send(head, body.bytes(), body.from(), body.to());
    }

    void sendHello(List<Advert> adverts) {
        send(
                Kind.HELLO
                        .begin()
                        .writeVarint(VERSION)
                        .writeLong(mesh.self.epoch())
                        .writeVarint(cost)
                        .writeVarint(mesh.hubs.maxMessageBytes()),
                adverts);
    }

    void send(ByteWriter head, List<Advert> adverts) {
        adverts.forEach(advert -> advert.writeTo(head));
        send(Kind.end(head, 0), Body.EMPTY);
    }

    /** Ends the link, and has its dialler forget it. */
    public void remove(WaypostException reason) {
        send(Kind.BYE.begin(), List.of());
        link.disconnect(reason);
    }

    @Override
    public void received(ByteReader frame) {
        bytesReceived.add(frame.remaining() + Frames.LENGTH_BYTES + 1L);
        Kind kind = Kind.of(frame.readByte());
        if ((kind == Kind.HELLO) != (node == null) && kind != Kind.BYE) {
            throw ErrorCode.PROTOCOL.because("A link must begin with one HELLO.");
        }
        if (kind == Kind.HELLO) {
            hearHello(frame);
        } else if (kind == Kind.ROUTES) {
            mesh.links.hear(this, readAdverts(frame));
            heardRoutes = true;
        } else if (kind == Kind.BYE) {
            removed = true;
        } else if (kind != null) {
            settleRoutes();
            receiveOrDrop(Packet.read(kind, frame));
        }
    }

    private void hearHello(ByteReader frame) {
        int version = frame.readVarint();
        if (version != VERSION) {
            throw ErrorCode.PROTOCOL.because(
                    "One hub speaks version %d of the overlay, and the other %d.".formatted(version, VERSION));
        }
        Node theirs = new Node(link.hub(), frame.readLong());
        int theirCost = frame.readVarint();
        if (!dialled) {
            cost = Math.max(1, Math.min(LinkCosts.MOST, theirCost));
        }
        gate = Gate.of(link, Math.min(frame.readVarint(), Integer.MAX_VALUE - Frames.BEYOND_MESSAGE));
        node = theirs;
        mesh.links.admit(this, readAdverts(frame), !dialled);
        greeted.complete(this);
    }

    private static List<Advert> readAdverts(ByteReader frame) {
        List<Advert> adverts = new ArrayList<>();
        while (frame.remaining() > 0) {
            adverts.add(Advert.read(frame));
        }
        return adverts;
    }

    /** A neighbour does not look into all that it passes on, and must not lose its link for another hub's fault. */
    private void receiveOrDrop(Packet packet) {
        try {
            receive(packet);
        } catch (WaypostException e) {
            if (packet.origin().name().equals(link.hub())) {
                throw e;
            }
            mesh.view.barred(e.code()
                    .because("A packet from the hub %s is malformed. %s"
                            .formatted(Printable.quote(packet.origin().name()), e.getMessage())));
        }
    }

    private void receive(Packet packet) {
        Gate in = gate();
        if (!in.speaksFor(packet.origin().name()) || packet.origin().equals(mesh.self)) {
            return;
        }
        Stop own = null;
        for (Stop stop : packet.stops()) {
            own = stop.node().equals(mesh.self) ? stop : own;
        }
        if (own == null || packet.stops().size() > 1) {
            mesh.router.forward(packet, in, touched::add);
        }
        Remote origin = own == null ? null : mesh.remotes.find(packet.origin().name());
        if (own != null && origin != null && origin.inbound.receive(packet, own, in)) {
            fed.add(origin);
        }
    }

    private void settleRoutes() {
        if (heardRoutes) {
            heardRoutes = false;
            mesh.links.settle();
        }
    }

    @Override
    public void endOfRead() {
        settleRoutes();
        touched.forEach(HubLink::flush);
        touched.clear();
        fed.forEach(origin -> origin.inbound.endOfRead());
        fed.clear();
    }

    @Override
    public void ended(WaypostException reason) {
        mesh.links.remove(this);
        greeted.completeExceptionally(reason);
        ended.complete(reason);
    }

    /** Under the mesh's lock. */
    Optional<String> problem() {
        List<String> refused = offers.keySet().stream()
                .map(Node::name)
                .filter(name ->
                        !gate().speaksFor(name) && !name.equals(mesh.self.name()) && mesh.remotes.find(name) == null)
                .limit(NAMES_REPORTED)
                .toList();
        return refused.isEmpty()
                ? Optional.empty()
                : Optional.of("The hub %s leads to %s, which no relay rule lets user %s speak for."
                        .formatted(
                                Printable.quote(link.hub()),
                                String.join(", ", refused),
                                Printable.quote(link.principal().user())));
    }

    /** A row of {@code hub-links}. */
    public Map<String, Object> describe() {
        return Map.of(
                "hub",
                link.hub(),
                "direction",
                dialled ? "out" : "in",
                "address",
                link.origin(),
                "cost",
                cost,
                "state",
                "up",
                "user",
                link.principal().user(),
                "bytesSent",
                bytesSent.sum(),
                "bytesReceived",
                bytesReceived.sum(),
                "problem",
                "");
    }
}
