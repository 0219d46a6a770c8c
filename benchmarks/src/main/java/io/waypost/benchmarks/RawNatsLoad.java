package io.waypost.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** The load of {@link MqttLoad} at QoS 0, one to one, in NATS's own protocol: raw sockets, the same batches and window, and each message checked. */
final class RawNatsLoad {
    private static final String SUBJECT = "bench.12345678";
    private static final byte[] PUBLICATION =
            "PUB %s %d\r\n".formatted(SUBJECT, MqttLoad.BODY_BYTES).getBytes(UTF_8);
    private static final int DELIVERY_BYTES =
            "MSG %s 1 %d\r\n".formatted(SUBJECT, MqttLoad.BODY_BYTES).length() + MqttLoad.BODY_BYTES + 2;
    private static final int MSG = ByteBuffer.wrap("MSG ".getBytes(UTF_8)).getInt();
    private static final int PING = ByteBuffer.wrap("PING".getBytes(UTF_8)).getInt();
    private static final short LINE_END = 0x0d0a;

    private final Thread sender = Thread.currentThread();
    private volatile long received;

    private RawNatsLoad() {}

    static double deliveriesASecond(Target system, Duration duration) throws Exception {
        RawNatsLoad load = new RawNatsLoad();
        try (ExecutorService reading = Executors.newSingleThreadExecutor();
                SocketChannel subscriber = connect(system, "SUB " + SUBJECT + " 1\r\n");
                SocketChannel publisher = connect(system, "")) {
            Future<?> reader = reading.submit(() -> load.read(subscriber));
            long before = load.publish(publisher, reader, 0, duration);
            long start = System.nanoTime();
            return (load.publish(publisher, reader, before, duration) - before) * 1e9 / (System.nanoTime() - start);
        }
    }

    private static SocketChannel connect(Target system, String request) throws IOException {
        SocketChannel channel =
                SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), system.port()));
        channel.socket().setTcpNoDelay(true);
        channel.write(UTF_8.encode("CONNECT {\"verbose\":false}\r\n" + request + "PING\r\n"));
        BufferedReader lines = new BufferedReader(Channels.newReader(channel, UTF_8));
        if (lines.lines().noneMatch("PONG"::equals)) {
            throw new IllegalStateException("The server has refused.");
        }
        return channel;
    }

    private long publish(SocketChannel channel, Future<?> reader, long first, Duration duration) throws Exception {
        ByteBuffer out = ByteBuffer.allocateDirect(MqttLoad.BATCH * DELIVERY_BYTES);
        ByteBuffer packet = ByteBuffer.allocate(PUBLICATION.length + MqttLoad.BODY_BYTES + 2)
                .put(PUBLICATION);
        packet.putShort(packet.capacity() - 2, LINE_END);
        long next = first;
        for (long end = System.nanoTime() + duration.toNanos(); System.nanoTime() - end < 0; ) {
            MqttLoad.await(() -> received, next + MqttLoad.BATCH - MqttLoad.UNACKNOWLEDGED_WINDOW, reader);
            out.clear();
            for (int i = 0; i < MqttLoad.BATCH; i++) {
                out.put(packet.putLong(packet.capacity() - 2 - Long.BYTES, next++)
                        .array());
            }
            channel.write(out.flip());
        }
        MqttLoad.await(() -> received, next, reader);
        return next;
    }

    /** It ends with its socket. The server's one PING needs no answer in so short a time. */
    private boolean read(SocketChannel channel) throws IOException {
        ByteBuffer in = ByteBuffer.allocateDirect(256 * 1024);
        while (channel.read(in) >= 0) {
            long next = received;
            int at = 0;
            while (in.position() - at >= DELIVERY_BYTES) {
                if (in.getInt(at) == PING) {
                    at += "PING\r\n".length();
                } else if (in.getInt(at) == MSG && in.getLong(at + DELIVERY_BYTES - 2 - Long.BYTES) == next++) {
                    at += DELIVERY_BYTES;
                } else {
                    throw new IllegalStateException("Message %d was lost, damaged or out of order.".formatted(next));
                }
            }
            in.flip().position(at);
            in.compact();
            received = next;
            LockSupport.unpark(sender);
        }
        throw new IllegalStateException("The server has closed a connection.");
    }
}
