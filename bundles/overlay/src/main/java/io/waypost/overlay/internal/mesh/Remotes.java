package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.overlay.internal.routing.RouteTable;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The other hubs, by name and by slot. Any thread may look one up; changes are guarded by the mesh. */
final class Remotes {

    /** Those that can be reached, and as many again that could. */
    static final int MOST = 2 * RouteTable.MOST_HUBS;

    private final Mesh mesh;
    private final Map<String, Remote> byName = new ConcurrentSkipListMap<>();
    private final AtomicReferenceArray<@Nullable Remote> bySlot = new AtomicReferenceArray<>(MOST);
    private final BitSet taken = new BitSet();

    Remotes(Mesh mesh) {
        this.mesh = mesh;
    }

    @Nullable
    Remote find(String name) {
        return byName.get(name);
    }

    @Nullable
    Remote at(int slot) {
        return bySlot.get(slot);
    }

    /** By name. */
    Collection<Remote> all() {
        return byName.values();
    }

    /** Takes note of a new or changed route. */
    void reached(Node node) {
        Remote known = byName.get(node.name());
        int slot = taken.nextClearBit(0);
        if (known == null && slot < MOST && !mesh.isClosed()) {
            known = new Remote(mesh, node, slot);
            taken.set(slot);
            bySlot.set(slot, known);
            byName.put(node.name(), known);
        }
        if (known != null && (known.outbound.stream() == null || !known.node.equals(node))) {
            mesh.later(known::review);
        }
    }

    /** {@code broken} is whether its envoy has ended with frames that were taken for received. */
    void remove(Remote remote, boolean broken) {
        if (byName.remove(remote.name, remote)) {
            bySlot.set(remote.slot, null);
            taken.clear(remote.slot);
            mesh.links.routesTo(remote.name).forEach(route -> reached(route.node()));
            Optional.ofNullable(byName.get(remote.name))
                    .filter(successor -> broken)
                    .ifPresent(successor -> successor.inbound.refused(ErrorCode.PROTOCOL.because("It was malformed.")));
        }
    }

    /** The one that has been away for longest makes room, before there is none left. */
    Optional<Remote> surplus() {
        return byName.size() <= MOST - RouteTable.MOST_HUBS / 2
                ? Optional.empty()
                : byName.values().stream()
                        .filter(remote -> remote.absentTicks() > 0)
                        .max(Comparator.comparingInt(Remote::absentTicks));
    }
}
