package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.hubs.Carrier;
import io.waypost.dispatcher.hubs.Channel;
import io.waypost.dispatcher.hubs.Envoy;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.dispatcher.hubs.OtherHubs;
import io.waypost.dispatcher.hubs.Shipment;
import io.waypost.message.Message;
import io.waypost.peer.Located;
import io.waypost.peer.PeerNames;
import io.waypost.text.Printable;
import io.waypost.topic.TopicPattern;
import io.waypost.transport.Address;
import io.waypost.wire.Identity;
import io.waypost.wire.Trust;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The envoy of each hub that the overlay knows, and the overlay itself if it is running. Any thread may call it. */
final class Envoys implements OtherHubs {

    private static final int HINTS = 5;

    private final Exchange exchange;
    private final Map<String, EnvoySession> byHub = new ConcurrentSkipListMap<>();
    private final AtomicReference<@Nullable Carrier> carrier = new AtomicReference<>();

    Envoys(Exchange exchange) {
        this.exchange = exchange;
    }

    @Override
    public String name() {
        return exchange.limits().hubName();
    }

    @Override
    public int maxMessageBytes() {
        return exchange.limits().message().bytes();
    }

    @Override
    public void attach(Carrier next) {
        carrier.set(next);
        exchange.presence.follow(next::report);
    }

    @Override
    public void detach(Carrier gone) {
        if (carrier.compareAndSet(gone, null)) {
            exchange.presence.follow(change -> {});
        }
    }

    /** Fails with that code while there is none. */
    Carrier carrier(ErrorCode otherwise) {
        Carrier current = carrier.get();
        if (current == null) {
            throw otherwise.because("The overlay is not running on the hub %s. Start the waypost-overlay feature."
                    .formatted(Printable.quote(name())));
        }
        return current;
    }

    @Override
    public HubLink dial(
            String hub,
            Address address,
            Identity.Login login,
            Trust trust,
            String role,
            Function<HubLink, HubLink.Listener> listener) {
        return Dialling.dial(exchange, hub, address, login, trust, role, listener);
    }

    @Override
    public Envoy envoy(String hub, Channel channel) {
        EnvoySession envoy = EnvoySession.open(exchange, hub, channel);
        byHub.put(hub, envoy);
        exchange.directory.changed();
        return envoy;
    }

    void remove(EnvoySession envoy) {
        byHub.remove(envoy.hub, envoy);
        exchange.directory.changed();
    }

    @Override
    public void charge(long bytes) {
        exchange.memory.charge(bytes);
    }

    /** Fails if the overlay has not heard of that hub. */
    EnvoySession of(String hub) {
        EnvoySession envoy = byHub.get(hub);
        if (envoy == null) {
            carrier(ErrorCode.UNDELIVERABLE);
            throw ErrorCode.UNDELIVERABLE.because(
                    "No hub called %s can be reached. See waypost:hub-routes.".formatted(Printable.quote(hub)));
        }
        return envoy;
    }

    /** Returns the envoy of the addressee's hub, if the rules let the sender write to it. */
    EnvoySession toward(HubSession sender, Located target) {
        Optional<String> name = PeerNames.isAddress(target.name())
                ? Optional.ofNullable(byHub.get(target.hub())).flatMap(envoy -> envoy.clients.nameAt(target.toString()))
                : Optional.of(target.toString());
        // An address that presence does not show could be anyone's there.
        TopicPattern anyone = new TopicPattern(new Located(target.hub(), "#").toString());
        if (!name.map(known -> sender.may(Operation.SEND, known))
                .orElseGet(() -> sender.permissions().reach(Operation.SEND, anyone) == Permissions.Reach.ALL)) {
            throw Operation.SEND.denial(sender.principal(), target.toString());
        }
        return of(target.hub());
    }

    /** The clients of other hubs that can be reached. */
    Stream<Card> clients() {
        return byHub.values().stream().flatMap(envoy -> envoy.clients.all().stream());
    }

    /** A sentence that names other hubs' clients of that name, as far as the viewer may list them, or else nothing. */
    String hint(HubSession viewer, String name) {
        List<String> found = byHub.values().stream()
                .map(envoy -> Map.entry(envoy, new Located(envoy.hub, name).toString()))
                .filter(each ->
                        each.getKey().clients.hasName(each.getValue()) && viewer.may(Operation.LIST, each.getValue()))
                .map(each -> Printable.quote(each.getValue()))
                .limit(HINTS)
                .toList();
        return found.isEmpty() || viewer.isHub() ? "" : " Other hubs have %s.".formatted(String.join(", ", found));
    }

    @Override
    public CompletableFuture<Message> ask(String hub, int type, ByteWriter payload) {
        CompletableFuture<Message> answer = new CompletableFuture<>();
        try {
            EnvoySession envoy = of(hub);
            Shipment shipment = envoy.channel.shipper().newShipment();
            int id = envoy.issue(new Waiter.Future(answer), Tickets.NO_TIMEOUT);
            shipment.add(envoy.channel, Letterbox.theHub(name()), type, id, payload.array(), 0, payload.size());
            shipment.flush(reached -> {});
        } catch (WaypostException e) {
            answer.completeExceptionally(e);
        }
        return answer;
    }
}
