package io.waypost.datagram;

import io.waypost.bytes.ByteReader;
import io.waypost.transport.Connection;
import io.waypost.transport.Datagrams;
import io.waypost.transport.Transport;
import io.waypost.wire.DatagramSeal;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A UDP socket, and the connections that it serves: all of a listener's, or a client's one. Any thread may call it. */
public final class DatagramPort implements Datagrams.Receiver, AutoCloseable {

    private final Map<Long, DatagramConnection> connections = new ConcurrentHashMap<>();
    private final CompletableFuture<Datagrams> socket = new CompletableFuture<>();

    /** For the socket's thread. */
    private final Set<DatagramConnection> touched = new HashSet<>();

    public void bind(Transport transport, InetSocketAddress address) throws IOException {
        socket.complete(transport.bind(address, this));
    }

    /** For a stream that a listener has accepted. */
    public DatagramConnection accept(Connection stream) {
        return new DatagramConnection(stream, this, true);
    }

    /** For a stream that a client has dialled. The port closes with it. */
    public DatagramConnection dialled(Connection stream) {
        return new DatagramConnection(stream, this, false);
    }

    Datagrams socket() {
        return socket.join();
    }

    void add(long id, DatagramConnection connection) {
        connections.put(id, connection);
    }

    void remove(long id) {
        connections.remove(id);
    }

    @Override
    public void received(byte[] bytes, int length, InetSocketAddress from) {
        DatagramConnection connection =
                length < DatagramSeal.HEAD_BYTES ? null : connections.get(ByteReader.longAt(bytes, 0));
        if (connection != null && connection.datagram(bytes, length, from)) {
            touched.add(connection);
        }
    }

    @Override
    public void endOfRead() {
        touched.forEach(DatagramConnection::endOfDatagrams);
        touched.clear();
    }

    /** Those of its connections that use datagrams cannot go on without it. */
    @Override
    public void close() {
        Optional.ofNullable(socket.getNow(null)).ifPresent(Datagrams::close);
        connections.values().stream().filter(DatagramConnection::isReady).forEach(DatagramConnection::close);
    }
}
