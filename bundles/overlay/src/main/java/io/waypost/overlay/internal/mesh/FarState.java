package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.Want;
import io.waypost.broker.Wants;
import io.waypost.bytes.ByteReader;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.overlay.internal.routing.RouteTable;
import io.waypost.overlay.internal.routing.Summary;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PeerNames;
import io.waypost.peer.PresenceChange;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one other hub has said of itself. It changes under the lock of that hub's {@link Inbound}, and any thread may read it. */
final class FarState {

    private static final Logger LOG = LoggerFactory.getLogger(FarState.class);
    private static final Want EVERYTHING = new Want(new TopicPattern("#"), "");
    private static final int LONGEST_PATTERN = 4096;
    private static final int LONGEST_PEER = 8192;

    /** About how much heap an entry takes beyond its text, and a compiled filter for each character. */
    private static final int OVERHEAD = 1024;

    private static final int FILTER_WEIGHT = 16;

    private final Mesh mesh;
    private final Remote remote;
    private final Map<Want, Wants.Entry<Remote>> wants = new ConcurrentHashMap<>();
    private final Map<String, PeerInfo> peers = new ConcurrentHashMap<>();

    /** Those that watchers have been told are unreachable. They are among the peers, until more is known. */
    private final Set<String> hidden = new HashSet<>();

    /** Between BEGIN and END, what has not been said again. */
    private final Set<Want> staleWants = new HashSet<>();

    private final Set<String> stalePeers = new HashSet<>();

    /** It stands in for the wants that there was no room for. */
    private Wants.@Nullable Entry<Remote> catchAll;

    private volatile boolean incomplete;
    private volatile boolean known;
    private volatile Map<String, Integer> links = Map.of();
    private int generation;

    FarState(Mesh mesh, Remote remote) {
        this.mesh = mesh;
        this.remote = remote;
    }

    void take(Body body) {
        try {
            body.forEach((type, start, frame) -> take(type, frame));
        } catch (WaypostException e) {
            LOG.warn(
                    "The hub {} has said something malformed of itself. {}",
                    Printable.quote(remote.name),
                    Printable.escape(e.getMessage()));
            overflow();
        }
    }

    private void take(int type, ByteReader frame) {
        switch (type) {
            case StateFrames.BEGIN -> {
                staleWants.addAll(wants.keySet());
                stalePeers.addAll(peers.keySet());
                incomplete = false;
            }
            case StateFrames.END -> end();
            case StateFrames.WANT -> add(readWant(frame));
            case StateFrames.UNWANT -> remove(readWant(frame));
            case StateFrames.PEER -> readPeer(frame);
            case StateFrames.LINKS -> readLinks(frame);
            default -> {} // A later hub may say more than this one knows.
        }
    }

    private void end() {
        List.copyOf(staleWants).forEach(this::remove);
        List.copyOf(stalePeers)
                .forEach(address -> leave(
                        address,
                        hidden.contains(address)
                                ? "It has left while its hub was unreachable."
                                : "Its hub no longer shows it."));
        if (!incomplete && catchAll != null) {
            mesh.wants.remove(catchAll);
            catchAll = null;
        }
        known = true;
    }

    private static Want readWant(ByteReader frame) {
        String pattern = frame.readText();
        TopicName.checkLength(pattern.length(), LONGEST_PATTERN);
        return Summary.checked(pattern, frame.readText());
    }

    private static long weightOf(Want want) {
        return OVERHEAD
                + (long) FILTER_WEIGHT
                        * (want.filter().length() + want.pattern().text().length());
    }

    private static long weightOf(PeerInfo peer) {
        return OVERHEAD
                + peer.attributes().size()
                + 4L
                        * (peer.name().length()
                                + peer.user().length()
                                + peer.address().length());
    }

    private void add(Want want) {
        staleWants.remove(want);
        if (!wants.containsKey(want) && reserve(weightOf(want))) {
            wants.put(want, mesh.wants.add(want, remote));
        }
    }

    private void remove(Want want) {
        staleWants.remove(want);
        Wants.Entry<Remote> entry = wants.remove(want);
        if (entry != null) {
            mesh.wants.remove(entry);
            mesh.farBytes.addAndGet(-weightOf(want));
        }
    }

    private boolean reserve(long bytes) {
        if (mesh.farBytes.addAndGet(bytes) <= mesh.farBudget) {
            return true;
        }
        mesh.farBytes.addAndGet(-bytes);
        overflow();
        return false;
    }

    private void overflow() {
        incomplete = true;
        if (catchAll == null) {
            catchAll = mesh.wants.add(EVERYTHING, remote);
        }
    }

    private void readPeer(ByteReader frame) {
        String name = frame.readText();
        PresenceChange change =
                PresenceChange.of(Message.read(frame, new MessageLimits(LONGEST_PEER, Integer.MAX_VALUE, 64)));
        PeerInfo given = change.peer();
        PeerInfo peer = new PeerInfo(given.address(), name, given.user(), given.attributes(), List.of());
        String address = peer.address();
        String reason = Printable.escape(change.reason());
        if (!PeerNames.isAddress(address)
                || !address.equals(Printable.escape(address))
                || name.isEmpty()
                || PeerNames.isAddress(name)) {
            throw ErrorCode.PROTOCOL.because("A client's name or address is not one.");
        }
        if (change.kind() != PresenceChange.Kind.JOINED || !peer.equals(peers.get(address))) {
            leave(address, reason);
        }
        stalePeers.remove(address);
        if (change.kind() == PresenceChange.Kind.JOINED
                && (peers.containsKey(address) ? hidden.remove(address) : reserve(weightOf(peer)))) {
            peers.put(address, peer);
            remote.envoy.report(new PresenceChange(PresenceChange.Kind.JOINED, peer, reason));
        }
    }

    private void leave(String address, String reason) {
        stalePeers.remove(address);
        hidden.remove(address);
        PeerInfo peer = peers.remove(address);
        if (peer != null) {
            mesh.farBytes.addAndGet(-weightOf(peer));
            remote.envoy.report(new PresenceChange(PresenceChange.Kind.LEFT, peer, reason));
        }
    }

    private void readLinks(ByteReader frame) {
        int next = frame.readVarint();
        Map<String, Integer> costs = new TreeMap<>();
        while (frame.remaining() > 0 && costs.size() < RouteTable.MOST_HUBS) {
            costs.put(Node.readName(frame), frame.readVarint());
        }
        links = costs;
        if (next != generation) {
            generation = next;
            mesh.change(mesh.own::repeat);
        }
    }

    /** Its wants stay, so that what it misses can be counted. */
    void cutOff(String reason) {
        known = false;
        for (PeerInfo peer : peers.values()) {
            if (hidden.add(peer.address())) {
                remote.envoy.report(new PresenceChange(PresenceChange.Kind.UNREACHABLE, peer, reason));
            }
        }
    }

    /** For after it has been cut off. */
    void clear() {
        peers.values().forEach(peer -> mesh.farBytes.addAndGet(-weightOf(peer)));
        peers.clear();
        staleWants.addAll(wants.keySet());
        incomplete = false;
        end();
    }

    /** Whether it has said all of it since it could last not be reached. */
    boolean isKnown() {
        return known;
    }

    boolean isIncomplete() {
        return incomplete;
    }

    int wantCount() {
        return wants.size();
    }

    int peerCount() {
        return peers.size();
    }

    Map<String, Integer> links() {
        return links;
    }

    Optional<String> nameAt(String address) {
        return Optional.ofNullable(peers.get(address)).map(PeerInfo::name);
    }
}
