package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.LetterListener;
import io.waypost.client.Listening;
import io.waypost.client.Peers;
import io.waypost.client.Watch;
import io.waypost.client.Watcher;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PeerNames;
import io.waypost.wire.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one client knows and asks of the others. Any thread may call it. */
final class ClientPeers implements Peers {

    private final Standings standings;
    private final Calls calls;
    private final Observers observers;
    private final Map<String, PeerInfo> links = new LinkedHashMap<>();

    /** Guarded by {@link Standings}. */
    private @Nullable ClientListening listening;

    ClientPeers(Standings standings, Calls calls, Observers observers) {
        this.standings = standings;
        this.calls = calls;
        this.observers = observers;
    }

    @Override
    public List<PeerInfo> list() {
        return list(Message.EMPTY);
    }

    @Override
    public List<PeerInfo> list(String nameOrAddress) {
        return list(Message.of("peer", PeerNames.checkTarget(nameOrAddress)));
    }

    private List<PeerInfo> list(Message request) {
        return Pending.await(calls.action(Names.PEER_LIST, request)).groups("peers").stream()
                .map(PeerInfo::of)
                .toList();
    }

    @Override
    public Watch watch(Watcher watcher) {
        ClientWatch watch = new ClientWatch(standings, calls, requireNonNull(watcher));
        watch.open();
        return watch;
    }

    Listening listen(LetterListener listener) {
        ClientListening next = new ClientListening(standings, calls, requireNonNull(listener));
        synchronized (standings) {
            if (listening != null && !listening.closed) {
                throw ErrorCode.INVALID.because(
                        "This client is listening already. Close that first, or use another client.");
            }
            listening = next;
        }
        next.open();
        return next;
    }

    @Override
    public synchronized List<PeerInfo> linked() {
        return List.copyOf(links.values());
    }

    synchronized void linked(PeerInfo peer) {
        links.put(peer.address(), peer);
        observers.tell(observer -> observer.linked(peer));
    }

    synchronized void unlinked(String address, String reason) {
        PeerInfo peer = links.remove(address);
        if (peer != null) {
            observers.tell(observer -> observer.unlinked(peer, reason));
        }
    }

    /** A link belongs to one connection. */
    synchronized void disconnected(WaypostException cause) {
        List.copyOf(links.keySet())
                .forEach(address -> unlinked(address, "This client lost the hub. " + cause.getMessage()));
    }
}
