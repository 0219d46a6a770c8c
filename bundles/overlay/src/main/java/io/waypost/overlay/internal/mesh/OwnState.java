package io.waypost.overlay.internal.mesh;

import io.waypost.broker.Want;
import io.waypost.overlay.internal.routing.Summary;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PresenceChange;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What this hub has told the others of itself. Each gets all of it when its stream opens, and then the changes. Guarded by the mesh. */
final class OwnState {

    private final Mesh mesh;
    private final Set<Want> wants = new LinkedHashSet<>();
    private final Map<String, PeerInfo> peers = new LinkedHashMap<>();
    private Map<String, Integer> links = Map.of();
    private int generation;
    private boolean linksChanged;
    private boolean repeatWanted;
    private boolean whole;
    private @Nullable List<Body> snapshot;

    OwnState(Mesh mesh) {
        this.mesh = mesh;
    }

    void change(Summary.Difference difference, List<PresenceChange> changes) {
        StateFrames frames = new StateFrames();
        wants.addAll(difference.added());
        difference.removed().forEach(wants::remove);
        difference.added().forEach(want -> frames.want(StateFrames.WANT, want));
        difference.removed().forEach(want -> frames.want(StateFrames.UNWANT, want));
        for (PresenceChange change : changes) {
            peers.compute(
                    change.peer().address(),
                    (address, old) -> change.kind() == PresenceChange.Kind.JOINED ? change.peer() : null);
            if (!mesh.remotes.all().isEmpty()) {
                frames.peer(change);
            }
        }
        snapshot = null;
        tell(frames.bodies());
    }

    /** Until then the others keep what an earlier run of this hub has wanted. */
    void becomeWhole() {
        if (!whole) {
            whole = true;
            snapshot = null;
            tell(new StateFrames().add(StateFrames.END, none -> {}).bodies());
        }
    }

    private void tell(List<Body> bodies) {
        List<Remote> everyone = List.copyOf(mesh.remotes.all());
        bodies.forEach(body -> mesh.submit(new Parcel(Kind.STATE, body), everyone));
    }

    /** They are told at the next tick, since only the topology needs them. */
    void setLinks(Map<String, Integer> costs) {
        links = costs;
        linksChanged = true;
        snapshot = null;
    }

    Map<String, Integer> links() {
        return links;
    }

    void rulesChanged() {
        generation = (generation + 1) & Integer.MAX_VALUE;
        setLinks(links);
        repeat();
    }

    /** Has the next tick tell everyone all of it again. */
    void repeat() {
        repeatWanted = true;
    }

    void tick() {
        if (repeatWanted) {
            tell(snapshot());
        } else if (linksChanged) {
            tell(new StateFrames().links(generation, links).bodies());
        }
        repeatWanted = false;
        linksChanged = false;
        snapshot = null;
    }

    List<Body> snapshot() {
        if (snapshot == null) {
            StateFrames frames =
                    new StateFrames().add(StateFrames.BEGIN, none -> {}).links(generation, links);
            wants.forEach(want -> frames.want(StateFrames.WANT, want));
            peers.values()
                    .forEach(peer -> frames.peer(
                            new PresenceChange(PresenceChange.Kind.JOINED, peer, "Its hub can be reached.")));
            snapshot = (whole ? frames.add(StateFrames.END, none -> {}) : frames).bodies();
        }
        return snapshot;
    }

    Optional<String> nameAt(String address) {
        return Optional.ofNullable(peers.get(address)).map(PeerInfo::name);
    }
}
