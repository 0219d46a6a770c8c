package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.hubs.Envoy;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.overlay.internal.routing.RouteTable;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Another hub that this one reaches, or has lately. What changes it holds the lock of its {@link Inbound}. */
final class Remote {

    private static final Logger LOG = LoggerFactory.getLogger(Remote.class);

    /** A route that comes back this soon has cost nothing. */
    private static final int GRACE_TICKS = Ticker.TICKS_A_SECOND;

    /** For so long its wants are kept, so that it can be told what it has missed. */
    private static final int MEMORY_TICKS = Ticker.ticks(Duration.ofDays(1));

    final String name;
    final int slot;
    final Inbound inbound;
    final Outbound outbound;
    final Envoy envoy;

    volatile Node node;

    private final Mesh mesh;
    private volatile int absentTicks;

    /** Under the mesh's lock. */
    Remote(Mesh mesh, Node node, int slot) {
        this.mesh = mesh;
        this.name = node.name();
        this.node = node;
        this.slot = slot;
        this.inbound = new Inbound(mesh, this);
        this.outbound = new Outbound(mesh, this);
        this.envoy = mesh.hubs.envoy(name, outbound);
    }

    int absentTicks() {
        return absentTicks;
    }

    /** Its present run goes before any other of its name. */
    Optional<RouteTable.Route<Neighbour>> route() {
        synchronized (mesh) {
            List<RouteTable.Route<Neighbour>> routes = mesh.links.routesTo(name);
            return routes.stream()
                    .filter(route -> route.node().equals(node))
                    .findFirst()
                    .or(() -> routes.stream().findFirst());
        }
    }

    /** Takes up with it if there is a route, and returns whether there is. */
    boolean review() {
        synchronized (inbound) {
            Node found = route().map(RouteTable.Route::node).orElse(null);
            if (found == null || !envoy.isOpen()) {
                return false;
            }
            absentTicks = 0;
            if (!found.equals(node)) {
                cutOff("The hub %s has restarted.", false);
                inbound.drop(true);
                node = found;
                inbound.reportGap(
                        ErrorCode.DISCONNECTED,
                        "The hub %s has restarted, and what was published there meanwhile has not come.");
            }
            if (outbound.stream() == null) {
                LOG.info("The hub {} can be reached.", Printable.quote(name));
                mesh.change(() -> outbound.begin(found));
            }
            return true;
        }
    }

    /** Begins another stream, if that is the present one. */
    void restart(long stream) {
        OutStream current = outbound.stream();
        if (current != null && current.id == stream) {
            restart(false);
        }
    }

    private void restart(boolean unanswered) {
        abandon("The hub %s has lost touch with this one.");
        mesh.change(() -> {
            outbound.begin(node);
            if (unanswered) {
                outbound.doubt();
            }
        });
    }

    private void abandon(String sentence) {
        List<ByteWriter> bounces = new ArrayList<>();
        mesh.change(() -> bounces.addAll(outbound.abandon()));
        envoy.failRequests(sentence.formatted(Printable.quote(name)));
        envoy.drained();
        inbound.feed(bounces);
    }

    /** The sentence has a {@code %s} for its name. */
    private void cutOff(String sentence, boolean warnSubscribers) {
        if (outbound.stream() != null) {
            String reason = sentence.formatted(Printable.quote(name));
            LOG.warn("{}", reason);
            abandon(sentence);
            inbound.state.cutOff(reason);
            if (inbound.drop(false) && warnSubscribers) {
                inbound.reportGap(ErrorCode.DISCONNECTED, sentence);
            }
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock, and read without it.
    void tick() {
        synchronized (inbound) {
            if (!envoy.isOpen()) {
                forget();
            } else if (!review() && ++absentTicks > GRACE_TICKS) {
                cutOff("The hub %s has become unreachable.", true);
                if (absentTicks > MEMORY_TICKS) {
                    forget();
                }
            } else {
                inbound.tick();
                AtomicBoolean stuck = new AtomicBoolean();
                mesh.change(() -> stuck.set(outbound.tick()));
                if (stuck.get()) {
                    restart(true);
                }
            }
        }
    }

    /** If it can still be reached, another takes this one's place and learns everything anew. */
    void forget() {
        synchronized (inbound) {
            boolean broken = !envoy.isOpen();
            cutOff("The hub %s has become unreachable.", true);
            inbound.state.clear();
            envoy.close();
            mesh.change(() -> mesh.remotes.remove(this, broken));
        }
    }

    /** A row of {@code hub-routes}. */
    Map<String, Object> describe() {
        Optional<RouteTable.Route<Neighbour>> route = route();
        Map<String, Object> row = new HashMap<>(Map.of(
                "hub",
                name,
                "wants",
                inbound.state.wantCount(),
                "clients",
                inbound.state.peerCount(),
                "backlogBytes",
                outbound.backlogBytes(),
                "missed",
                outbound.missed.sum(),
                "refused",
                inbound.refusals.sum(),
                "state",
                route.isEmpty() ? "unreachable" : state()));
        route.ifPresent(found -> {
            List<String> way = new ArrayList<>(inbound.via());
            Collections.reverse(way);
            row.putAll(
                    Map.of("cost", found.distance(), "next", found.link().link.hub(), "via", way));
        });
        return row;
    }

    private String state() {
        synchronized (mesh) {
            OutStream stream = outbound.stream();
            if (outbound.isShed()) {
                return "skipped";
            }
            return stream != null && stream.isOpen() && inbound.state.isKnown() ? "up" : "opening";
        }
    }
}
