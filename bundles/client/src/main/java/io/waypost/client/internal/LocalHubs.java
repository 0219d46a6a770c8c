package io.waypost.client.internal;

import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.client.Hubs;
import io.waypost.message.Message;
import io.waypost.peer.PeerNames;
import io.waypost.transport.LocalTransport;
import io.waypost.wire.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Opens one bundle's clients, over pipes to the hub in its container. */
public final class LocalHubs implements Hubs, AutoCloseable {

    private static final Tuning TUNING =
            Tuning.DEFAULT.with(new Redial(Redial.DEFAULT.first(), Redial.DEFAULT.longest(), null));

    /** What a guest's listeners have waiting is on the hub's heap, and outside its budget. */
    private static final Tuning GUEST_TUNING =
            new Tuning(TUNING.timeout(), TUNING.sendBufferBytes(), 1 << 20, TUNING.redial());

    private final LocalTransport transport;
    private final String symbolicName;
    private final Set<ClientHub> open = ConcurrentHashMap.newKeySet();

    public LocalHubs(LocalTransport transport, String symbolicName) {
        this.transport = transport;
        this.symbolicName = symbolicName;
    }

    /** Returns at once, even if the hub cannot let the bundle in yet. */
    @Override
    public Hub connect(String name, Message attributes) {
        PeerNames.checkName(name);
        return keep(ClientHub.connectLater(dialer(new Identity(name, attributes, null, null), null), TUNING));
    }

    @Override
    public Hub connect(Guest guest) {
        PeerNames.checkName(guest.name());
        Identity identity = new Identity(
                guest.name(), guest.attributes(), new Identity.Login(guest.user(), guest.password()), null);
        Dialer dialer = dialer(identity, new LocalTransport.Origin(guest.protocol(), guest.remote()));
        return keep(ClientHub.connect(List.of(dialer), GUEST_TUNING, Duration.ZERO));
    }

    private Dialer dialer(Identity identity, LocalTransport.@Nullable Origin origin) {
        return call -> {
            Link link = transport.connect(
                    new LocalTransport.Caller(symbolicName, identity.after(call.previous()), origin), call.links());
            link.awaitWelcome(call.timeout());
            return link;
        };
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
    private Hub keep(ClientHub hub) {
        open.add(hub);
        hub.lifeline.end.thenRun(() -> open.remove(hub));
        return hub;
    }

    /** Closes them all, and then throws the first failure. */
    @Override
    public void close() {
        List<WaypostException> failures = new ArrayList<>();
        for (Hub hub : open) {
            try {
                hub.close();
            } catch (WaypostException e) {
                failures.add(e);
            }
        }
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
    }
}
