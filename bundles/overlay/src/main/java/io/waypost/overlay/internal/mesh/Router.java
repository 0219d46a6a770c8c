package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.wire.HubFrames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends packets on, one copy to each next hop. It never waits and keeps nothing: a packet that has no route or finds no room
 * is dropped, and its origin sends it again. Any thread may call it.
 */
final class Router {

    /** Room for who speaks and to whom, beside the largest frame. */
    private static final int SPEAKER_BYTES = 32 * 1024;

    private final Node self;
    private final Sieve.Hub hub;
    private final Map<Node, Neighbour> nextHops = new ConcurrentHashMap<>();

    Router(Node self, Sieve.Hub hub) {
        this.self = self;
        this.hub = hub;
    }

    void setNextHop(Node node, @Nullable Neighbour neighbour) {
        nextHops.compute(node, (same, old) -> neighbour);
    }

    boolean hasRoomFor(Node node) {
        Neighbour next = nextHops.get(node);
        return next != null && next.link.hasRoom();
    }

    /** Queues a packet of this hub's, and shows each link that has to be flushed. */
    void send(Kind kind, List<Stop> stops, Body body, Consumer<HubLink> touched) {
        route(new Packet(kind, self, List.of(), stops, body), null, touched);
    }

    /** Does the same for the stops of another hub's packet that lie further on. */
    void forward(Packet packet, Gate in, Consumer<HubLink> touched) {
        // While routes change, a packet may meet a hub twice although no route loops.
        if (packet.via().size() < HubFrames.MOST_HOPS && !packet.via().contains(self.name())) {
            List<String> via = new ArrayList<>(packet.via());
            via.add(self.name());
            route(new Packet(packet.kind(), packet.origin(), via, packet.stops(), packet.body()), in, touched);
        }
    }

    private void route(Packet packet, @Nullable Gate in, Consumer<HubLink> touched) {
        Map<Neighbour, List<Stop>> parts = new LinkedHashMap<>(4);
        for (Stop stop : packet.stops()) {
            Neighbour next = nextHops.get(stop.node());
            if (next != null && next.link.hasRoom()) {
                parts.computeIfAbsent(next, none -> new ArrayList<>(2)).add(stop);
            }
        }
        parts.forEach((next, stops) -> {
            Body body = Sieve.sift(hub, packet, stops, in, next.gate());
            if (in != null && !next.gate().fits(body.size() - SPEAKER_BYTES)) {
                throw ErrorCode.LIMIT.because("It is larger than any that a hub makes.");
            }
            next.send(new Packet(packet.kind(), packet.origin(), packet.via(), stops, body).head(), body);
            touched.accept(next.link);
        });
    }
}
