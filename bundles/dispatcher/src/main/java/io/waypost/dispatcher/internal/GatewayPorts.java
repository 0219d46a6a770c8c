package io.waypost.dispatcher.internal;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.gateway.Gateways;
import io.waypost.dispatcher.gateway.Interpreter;
import io.waypost.dispatcher.gateway.Visit;
import io.waypost.dispatcher.internal.listen.ListenerSpec;
import io.waypost.dispatcher.internal.listen.Listeners;
import io.waypost.dispatcher.internal.listen.ServerTls;
import io.waypost.dispatcher.internal.listen.Sockets;
import io.waypost.dispatcher.internal.session.Exchange;
import io.waypost.text.Printable;
import io.waypost.transport.Address;
import io.waypost.transport.Transport;
import io.waypost.wire.Installation;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The listeners of all gateways. Any thread may call it. */
final class GatewayPorts implements Gateways {

    private final Transport transport;
    private final Installation installation;
    private final Exchange exchange;
    private final ServerTls tls;
    private final Set<Listeners> open = ConcurrentHashMap.newKeySet();

    GatewayPorts(Transport transport, Installation installation, Exchange exchange, ServerTls tls) {
        this.transport = transport;
        this.installation = installation;
        this.exchange = exchange;
        this.tls = tls;
    }

    void poll(boolean tlsChanged) {
        open.forEach(listeners -> listeners.poll(tlsChanged));
    }

    @Override
    public void checkListener(String listener) {
        if (!listener.matches("(?i)(ka|tcp|tls):.*|[^:]*:\\d+(;.*)?|\\[.*")) {
            throw ErrorCode.CONFIGURATION.because(
                    "%s is no listener for this protocol. Write tcp:HOST:PORT or tls:HOST:PORT."
                            .formatted(Printable.quote(listener)));
        }
        ListenerSpec.parse(listener);
    }

    @Override
    public Ports open(String protocol, Acceptor acceptor) {
        return open(
                protocol,
                new Sockets(
                        transport,
                        (socket, type, anonymous) -> acceptor.accept(
                                socket,
                                interpreter -> exchange.acceptGuest(protocol, socket, anonymous, interpreter))));
    }

    @Override
    public Ports openOwn(String protocol, Binder binder) {
        return open(protocol, (address, socket, engines, anonymous) -> binder.bind(socket, engines));
    }

    private Ports open(String protocol, Listeners.Opener opener) {
        Listeners listeners =
                new Listeners(installation.etc().resolve("waypost-%s.addresses".formatted(protocol)), tls, opener);
        open.add(listeners);
        return new Ports() {
            @Override
            public void configure(List<String> wanted) {
                listeners.configure(wanted, "");
            }

            @Override
            public List<Address> addresses() {
                return listeners.addresses();
            }

            @Override
            public List<String> problems() {
                return listeners.problems();
            }

            @Override
            public void close() {
                open.remove(listeners);
                listeners.close();
            }
        };
    }

    @Override
    public Visit actFor(Principal principal, String name, Interpreter interpreter) {
        return exchange.actFor(principal, name, interpreter);
    }
}
