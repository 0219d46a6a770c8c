package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.datagram.DatagramConnection;
import io.waypost.datagram.DatagramPort;
import io.waypost.time.Ticker;
import io.waypost.transport.Address;
import io.waypost.transport.Transport;
import io.waypost.wire.Identify;
import io.waypost.wire.Identity;
import io.waypost.wire.Trust;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Reaches a hub at an address, and logs in once it is sure whom it has reached. */
public record SocketDialer(Address address, Identity identity, Trust trust) implements Dialer {

    /** A hub greets at once, so a silent address is given up early in favour of the next. */
    private static final Duration LONGEST_DIAL = Duration.ofSeconds(10);

    private static final Duration LONGEST_FOR_DATAGRAMS = Duration.ofSeconds(3);

    @Override
    public Link dial(Call call) {
        Duration prompt = Collections.min(List.of(call.timeout(), LONGEST_DIAL));
        Link link = Trust.reach(
                address,
                socket -> address.type() == Address.Type.UDP
                        ? openWithDatagrams(call, socket, prompt)
                        : call.runtime().transport().dial(socket, trust.engine(address), prompt, call.links()));
        try {
            Identify greeting = Identify.read(ByteReader.of(link.await(link.greeting, prompt, Trust.NO_GREETING)));
            trust.verify(greeting.hubKey(), link.connection, identity);
            Identify.Answer answer = greeting.answer(identity.after(call.previous()));
            link.identify(answer);
            link.awaitWelcome(call.timeout());
            if (link.connection instanceof DatagramConnection udp) {
                udp.use(answer.datagrams());
                awaitDatagrams(udp, Collections.min(List.of(prompt, LONGEST_FOR_DATAGRAMS)));
            }
            link.onDemand = address.type() == Address.Type.TCP;
            return link;
        } catch (WaypostException e) {
            link.abort(e);
            throw e.code().because("%s: %s".formatted(address, e.getMessage()), e);
        }
    }

    private static Link openWithDatagrams(Call call, InetSocketAddress socket, Duration timeout) throws IOException {
        Transport transport = call.runtime().transport();
        DatagramPort port = new DatagramPort();
        port.bind(
                transport,
                new InetSocketAddress(socket.getAddress().isLoopbackAddress() ? socket.getAddress() : null, 0));
        CompletableFuture<Link> link = new CompletableFuture<>();
        try {
            transport.dial(socket, null, timeout, stream -> {
                DatagramConnection connection = port.dialled(stream);
                link.complete(connection.open(call.links()));
                return connection;
            });
        } catch (IOException e) {
            port.close();
            throw e;
        }
        return link.join();
    }

    private static void awaitDatagrams(DatagramConnection connection, Duration timeout) {
        for (int ticks = Ticker.ticks(timeout); ticks > 0 && !connection.ready.isDone(); ticks--) {
            connection.tick();
            Pending.await(
                    connection.ready.copy().completeOnTimeout(false, Ticker.TICK.toNanos(), TimeUnit.NANOSECONDS));
        }
        if (!connection.ready.getNow(false)) {
            throw ErrorCode.DISCONNECTED.because(
                    "No datagram got through. Is the hub's listener udp, and is UDP let through to its port?");
        }
    }

    /** The host is left out, since a hub and its clients often know it by different names. */
    @Override
    public boolean mayReach(Address listener) {
        return listener.isEncrypted() == address.isEncrypted() && listener.port() == address.port();
    }

    @Override
    public String target() {
        return address.toString();
    }

    @Override
    public boolean usesDatagrams() {
        return address.type() == Address.Type.UDP;
    }
}
