package io.waypost.itests;

import io.waypost.transport.Address;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntPredicate;
import org.assertj.core.api.ThrowingConsumer;

/** A loopback proxy for both ways of a {@code udp} listener, which a test can have lose, keep and repeat datagrams. */
final class DatagramRelay implements AutoCloseable {

    final List<byte[]> fromClient = new CopyOnWriteArrayList<>();
    final List<byte[]> fromHub = new CopyOnWriteArrayList<>();

    /** Which to drop, by their length. */
    volatile IntPredicate losesTowardsHub = length -> false;

    volatile IntPredicate losesTowardsClient = length -> false;

    private final Relay streams;
    private final InetSocketAddress hub;
    private final DatagramSocket near;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile DatagramSocket far;
    private volatile SocketAddress client;

    DatagramRelay(String address) throws IOException {
        streams = new Relay(address);
        hub = Address.parse(address).resolve();
        near = new DatagramSocket(Address.parse(streams.address()).resolve());
        moveToAnotherPort();
        threads.submit(() -> copy(near, packet -> {
            client = packet.getSocketAddress();
            pass(packet, fromClient, losesTowardsHub, far, hub);
        }));
    }

    /** As a NAT that has forgotten the client would. */
    void moveToAnotherPort() throws IOException {
        DatagramSocket next = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        Optional.ofNullable(far).ifPresent(DatagramSocket::close);
        far = next;
        threads.submit(() -> copy(next, packet -> pass(packet, fromHub, losesTowardsClient, near, client)));
    }

    private static Void copy(DatagramSocket from, ThrowingConsumer<DatagramPacket> each) throws IOException {
        while (true) {
            DatagramPacket packet = new DatagramPacket(new byte[65_536], 65_536);
            from.receive(packet);
            each.accept(packet);
        }
    }

    private static void pass(
            DatagramPacket packet, List<byte[]> seen, IntPredicate loses, DatagramSocket by, SocketAddress to)
            throws IOException {
        seen.add(Arrays.copyOf(packet.getData(), packet.getLength()));
        if (!loses.test(packet.getLength())) {
            by.send(new DatagramPacket(packet.getData(), packet.getLength(), to));
        }
    }

    String address() {
        return streams.address().replace("ka:", "udp:");
    }

    @Override
    public void close() throws IOException {
        streams.close();
        near.close();
        far.close();
        threads.shutdownNow();
    }
}
