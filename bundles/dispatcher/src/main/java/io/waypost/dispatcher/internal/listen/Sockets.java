package io.waypost.dispatcher.internal.listen;

import io.waypost.datagram.DatagramConnection;
import io.waypost.datagram.DatagramPort;
import io.waypost.transport.Address;
import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import io.waypost.transport.Transport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Opens listeners on the hub's own transport. */
public record Sockets(Transport transport, Greeter endpoints) implements Listeners.Opener {

    /** Makes the hub's end of a connection. */
    public interface Greeter {
        Endpoint accept(Connection connection, Address.Type type, BooleanSupplier anonymousAllowed);
    }

    @Override
    public Transport.Port open(
            Address address,
            InetSocketAddress socket,
            @Nullable Supplier<SSLEngine> tls,
            BooleanSupplier anonymousAllowed)
            throws IOException {
        Function<Connection, Endpoint> greeter =
                connection -> endpoints.accept(connection, address.type(), anonymousAllowed);
        return address.type() == Address.Type.UDP
                ? listenWithDatagrams(socket, address.threads(), greeter)
                : transport.listen(socket, address.threads(), tls, greeter);
    }

    /** Streams and datagrams have the same port number. */
    private Transport.Port listenWithDatagrams(
            InetSocketAddress socket, int threads, Function<Connection, Endpoint> greeter) throws IOException {
        DatagramPort datagrams = new DatagramPort();
        Transport.Port streams = transport.listen(socket, threads, null, stream -> {
            DatagramConnection connection = datagrams.accept(stream);
            connection.open(greeter);
            return connection;
        });
        try {
            datagrams.bind(transport, new InetSocketAddress(socket.getAddress(), streams.number()));
        } catch (IOException e) {
            streams.close();
            throw e;
        }
        return new Transport.Port() {
            @Override
            public int number() {
                return streams.number();
            }

            @Override
            public void close() {
                streams.close();
                datagrams.close();
            }
        };
    }
}
