package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.hubs.Channel;
import io.waypost.dispatcher.hubs.Envoy;
import io.waypost.dispatcher.internal.flow.Credit;
import io.waypost.dispatcher.internal.flow.Memory;
import io.waypost.dispatcher.internal.flow.Valve;
import io.waypost.message.Sender;
import io.waypost.peer.Located;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PresenceChange;
import io.waypost.text.Printable;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import io.waypost.wire.Identity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * The session of a hub that the overlay reaches. Its sender is whichever of that hub's clients is speaking, and its tickets
 * are for the requests that have gone there.
 */
final class EnvoySession extends HubSession implements Envoy, Credit.Receiver {

    /** The other hub sheds its own slow receivers first, so that all the rest there miss nothing. */
    private static final int EXTRA_PATIENCE_SECONDS = 2;

    private static final Permissions EVERYTHING = Permissions.uniform(true);

    final String hub;
    final Channel channel;
    final FarClients clients = new FarClients();

    private final ReturnPath returns;
    private final ByteReader reader = new ByteReader();
    private final Valve channelValve = new Valve(new Valve.Gauge() {
        @Override
        public Memory.Level level() {
            return isOpen() ? exchange.memory.levelOf(channel.backlogBytes()) : Memory.Level.ROOM;
        }

        @Override
        public long progress() {
            return channel.progress();
        }
    });

    private volatile long fedBytes;

    /** The hubs from this one to that, as the latest frames have come. */
    private volatile List<String> wayThere;

    /** These are for the request in hand, which may be far behind the latest. */
    private volatile Sender speaker;

    private volatile List<String> passed;

    private EnvoySession(Exchange exchange, Arrival arrival, int number, Channel channel, ReturnPath returns) {
        super(exchange, arrival, number, EVERYTHING);
        this.hub = arrival.identity().hub().orElseThrow();
        this.channel = channel;
        this.returns = returns;
        this.speaker = Located.sender(hub, principal().user(), hub, "");
        this.passed = List.of(exchange.limits().hubName());
        this.wayThere = List.of(exchange.limits().hubName(), hub);
    }

    static EnvoySession open(Exchange exchange, String hub, Channel channel) {
        ReturnPath returns = new ReturnPath(exchange, channel);
        Arrival arrival = new Arrival(
                returns.line,
                Identity.ofHub(hub, null),
                UUID.randomUUID().toString(),
                Principal.hub(hub, Set.of()),
                Entrance.OVERLAY,
                1);
        EnvoySession envoy =
                exchange.roster.enrolUnchecked(number -> new EnvoySession(exchange, arrival, number, channel, returns));
        envoy.enter();
        return envoy;
    }

    @Override
    public Sender sender() {
        return speaker;
    }

    @Override
    List<String> passed() {
        return passed;
    }

    void setSpeaker(ByteReader frame) {
        speaker = Located.checkedSender(hub, frame.readText(), frame.readText(), frame.readText(), ErrorCode.PROTOCOL);
    }

    void setPassed(ByteReader frame) {
        List<String> hubs = new ArrayList<>();
        while (frame.remaining() > 0 && hubs.size() < HubFrames.MOST_HOPS) {
            hubs.add(Located.checkHub(frame.readText()));
        }
        hubs.add(exchange.limits().hubName());
        passed = List.copyOf(hubs);
    }

    @Override
    public void via(List<String> hubs) {
        List<String> way = new ArrayList<>(hubs);
        way.add(0, hub);
        way.add(exchange.limits().hubName());
        Collections.reverse(way);
        wayThere = List.copyOf(way);
        byte[] frame = Frames.frame(HubFrames.VIA, out -> {
            out.writeVarint(Frames.UNCONFIRMED);
            hubs.forEach(out::writeText);
        });
        take(frame, 0, frame.length);
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread at a time feeds it.
    public void take(byte[] frames, int from, int to) {
        fedBytes += to - from;
        try {
            int at = from;
            while (at < to && isOpen()) {
                int type = Frames.open(reader, frames, at, to);
                // A handler may point the reader elsewhere.
                int size = reader.limit() - at;
                at += size;
                lane.submit(type, reader, size, false);
            }
        } catch (WaypostException e) {
            line.abort(e);
        } finally {
            reader.release();
        }
    }

    @Override
    public void flush() {
        lane.endOfRead();
    }

    @Override
    public boolean isPaused() {
        return returns.isPaused();
    }

    @Override
    public boolean hasCredit() {
        return fedBytes <= Math.max(Credit.WINDOW, returns.limit());
    }

    @Override
    Valve sendersValve() {
        return channelValve;
    }

    @Override
    public void drained() {
        channelValve.releaseIfRoom();
    }

    @Override
    public boolean isIdle() {
        return channel.backlogBytes() == 0 && channel.obstacle() == null;
    }

    /** Fails unless the channel takes requests. */
    void checkOpen() {
        WaypostException obstacle = channel.obstacle();
        if (obstacle != null) {
            throw obstacle;
        }
    }

    /** Returns the id under which a request goes there. If it cannot, the waiter is told nothing. */
    int issue(Waiter waiter, int timeoutMillis) {
        checkOpen();
        long ticket = tickets.issue(waiter, timeoutMillis);
        if (ticket == Frames.NO_TICKET) {
            throw ErrorCode.UNDELIVERABLE.because("%s is unreachable.".formatted(noun()));
        }
        if (channel.obstacle() != null) {
            // It may have been cut off, and its requests failed, just before this one was among them.
            tickets.fail(
                    ticket,
                    ErrorCode.UNDELIVERABLE.because(
                            "%s became unreachable. The request may or may not have taken effect.".formatted(noun())));
        }
        return (int) ticket;
    }

    @Override
    public void failRequests(String reason) {
        tickets.failAll(ErrorCode.UNDELIVERABLE.because(reason + " The request may or may not have taken effect."));
    }

    @Override
    public void report(PresenceChange change) {
        PeerInfo peer = change.peer();
        Card card = new Card(
                Located.sender(hub, peer.user(), peer.name(), peer.address()), peer.attributes(), () -> wayThere);
        clients.change(change.kind(), card);
        exchange.directory.changed();
        exchange.presence.report(change.kind(), card, change.reason());
    }

    @Override
    String noun() {
        return "The hub " + Printable.quote(hub);
    }

    @Override
    public void tick() {
        tally.tick();
        String offence = channelValve.tick(exchange.limits().stallSeconds() + EXTRA_PATIENCE_SECONDS);
        if (offence != null) {
            String reason = "The backlog for the hub %s %s.".formatted(Printable.quote(hub), offence);
            exchange.sheddings.record(this, "hub_backlog", reason);
            channel.shed(reason);
            drained();
        }
        lane.tick();
        tickets.tick();
    }

    /** A hook's no is to one request, and the other hub's clients cannot be thrown out from here. */
    @Override
    public void disconnect(WaypostException reason) {
        if (reason.code() != ErrorCode.DENIED) {
            line.abort(reason);
        }
    }

    @Override
    public void close() {
        line.abort(ErrorCode.CLOSED.because("The overlay has forgotten it."));
    }

    @Override
    public void ended(WaypostException cause) {
        exchange.envoys.remove(this);
        super.ended(cause);
        drained();
    }
}
