package io.waypost.dispatcher.gateway;

import io.waypost.dispatcher.access.Principal;
import io.waypost.transport.Address;
import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import io.waypost.transport.Transport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** The service for bundles that speak another protocol. Any thread but an I/O thread may call it. */
@ProviderType
public interface Gateways {

    /** Ports that follow the hub's rules for listeners: its certificate, loopback, retries and port offset. */
    @ProviderType
    interface Ports extends AutoCloseable {

        /** Takes entries as in the dispatcher's {@code listeners}. */
        void configure(List<String> listeners);

        List<Address> addresses();

        List<String> problems();

        /** Leaves the connections open. */
        @Override
        void close();
    }

    /** Makes the endpoint of a new connection, on an I/O thread. */
    @ConsumerType
    interface Acceptor {

        /** {@code door} starts the connection's visit, which must then {@linkplain Visit#login log in} in time. */
        Endpoint accept(Connection socket, Function<Interpreter, Visit> door);
    }

    /** Binds a port, for a bundle that has a server of its own. */
    @ConsumerType
    interface Binder {
        /** {@code tls} makes the engine of each connection, or is null for none. */
        Transport.Port bind(InetSocketAddress address, @Nullable Supplier<SSLEngine> tls) throws IOException;
    }

    /** Fails unless that can be a gateway's listener, whose type is {@code tcp} or {@code tls}. */
    void checkListener(String listener);

    /** The addresses in use are kept in {@code etc/waypost-PROTOCOL.addresses}. */
    Ports open(String protocol, Acceptor acceptor);

    /** Like {@link #open}, with sockets that the hub never sees. */
    Ports openOwn(String protocol, Binder binder);

    /**
     * Starts a visit that needs no login and that presence does not show, under the rules as they are now.
     *
     * @throws WaypostException if that user is no more
     */
    Visit actFor(Principal principal, String name, Interpreter interpreter);
}
