package io.waypost.transport;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Listens and dials. Any thread may call it, though not an I/O thread. */
@ProviderType
public interface Transport {

    /** A bound port. Closing it leaves its connections open. */
    @ProviderType
    interface Port extends AutoCloseable {

        int number();

        @Override
        void close();
    }

    /**
     * Binds an address.
     *
     * @param threads the I/O threads that its connections have to themselves, or 0 to share the transport's
     * @param tls makes the engine of each connection, or is null for none
     */
    Port listen(
            InetSocketAddress address,
            int threads,
            @Nullable Supplier<SSLEngine> tls,
            Function<Connection, Endpoint> endpoints)
            throws IOException;

    /** Blocks until the other side has accepted, and returns the endpoint that was made for the connection. */
    <E extends Endpoint> E dial(
            InetSocketAddress address, @Nullable SSLEngine tls, Duration timeout, Function<Connection, E> endpoint)
            throws IOException;

    /** Binds a UDP address. */
    Datagrams bind(InetSocketAddress address, Datagrams.Receiver receiver) throws IOException;
}
