package io.waypost.dispatcher.internal.session;

import static java.util.Objects.requireNonNull;

import io.waypost.WaypostException;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.gateway.Interpreter;
import io.waypost.dispatcher.gateway.Visit;
import io.waypost.dispatcher.internal.flow.Outbox;
import io.waypost.message.Message;
import io.waypost.transport.Connection;
import io.waypost.wire.Identity;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A client that a gateway translates for, and the connection of its line. Any thread may call it. */
final class Guest implements Visit, Connection {

    final Interpreter interpreter;

    private final Exchange exchange;
    private final @Nullable Connection socket;
    private final Line line;
    private final Source answers;
    private final Source deliveries;

    private volatile @Nullable Greeting greeting;
    private volatile @Nullable HubSession session;
    private int reserved;

    private record Tap(Line line, Outbox outbox) implements Source {

        @Override
        public int outgoing(ByteBuffer[] views) {
            return outbox.outgoing(views);
        }

        @Override
        public void sent(int length) {
            outbox.sent(length);
            line.drained();
        }
    }

    private Guest(Exchange exchange, Interpreter interpreter, @Nullable Connection socket) {
        this.exchange = exchange;
        this.interpreter = interpreter;
        this.socket = socket;
        this.line = exchange.newLine(this);
        this.answers = new Tap(line, line.outbox.separateAnswers());
        this.deliveries = new Tap(line, line.outbox);
    }

    static Guest arrive(Exchange exchange, Interpreter interpreter, Connection socket, Entrance entrance) {
        Guest guest = new Guest(exchange, interpreter, socket);
        exchange.open(guest.line, true, line -> guest.greeting = Greeting.guest(exchange, line, entrance));
        return guest;
    }

    static Guest standIn(Exchange exchange, Interpreter interpreter, Principal principal, String name) {
        Identity identity = new Identity(name, Message.EMPTY, null, null);
        Guest guest = new Guest(exchange, interpreter, null);
        Arrival arrival =
                new Arrival(guest.line, identity, UUID.randomUUID().toString(), principal, Entrance.STAND_IN, 1);
        try {
            exchange.open(guest.line, false, line -> {
                HubSession enrolled = exchange.roster.enrol(
                        principal, (number, permissions) -> new HubSession(exchange, arrival, number, permissions));
                guest.session = enrolled;
                enrolled.enter();
            });
        } catch (WaypostException e) {
            guest.line.closed(null);
            throw e;
        }
        return guest;
    }

    void admit(HubSession admitted) {
        session = admitted;
        greeting = null;
    }

    @Override
    public void login(Identity identity) {
        Optional.ofNullable(greeting).ifPresent(waiting -> waiting.identify(identity));
    }

    @Override
    public Session session() {
        return requireNonNull(session);
    }

    @Override
    public Principal lastingPrincipal() {
        return exchange.roster.lasting(session().principal());
    }

    @Override
    public void request(byte[] frames, int from, int to) {
        line.received(frames, from, to);
    }

    @Override
    public Source answers() {
        return answers;
    }

    @Override
    public Source deliveries() {
        return deliveries;
    }

    @Override
    public long backlog() {
        return line.outbox.weight();
    }

    @Override
    public void expect(int bytes, int arrived) {
        line.unfinishedBytes = arrived;
        line.expect(bytes);
    }

    @Override
    public synchronized boolean reserve(int bytes) {
        if (reserved != bytes && reserved > 0) {
            exchange.memory.unreserve(reserved);
            reserved = 0;
        }
        if (reserved != bytes && exchange.memory.reserve(bytes)) {
            reserved = bytes;
        }
        return reserved == bytes;
    }

    @Override
    public void leave(WaypostException reason) {
        line.abort(reason);
    }

    @Override
    public void release() {
        reserve(0);
        line.closed(null);
    }

    @Override
    public void flush() {
        interpreter.flush();
    }

    @Override
    public void pauseReading(boolean paused) {
        interpreter.pauseReading(paused);
    }

    @Override
    public void close() {
        interpreter.close();
    }

    @Override
    public @Nullable InetSocketAddress remote() {
        return socket == null ? null : socket.remote();
    }

    @Override
    public boolean isEncrypted() {
        return socket != null && socket.isEncrypted();
    }

    @Override
    public @Nullable X509Certificate peerCertificate() {
        return socket == null ? null : socket.peerCertificate();
    }
}
