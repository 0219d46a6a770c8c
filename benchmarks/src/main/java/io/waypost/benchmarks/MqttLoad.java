package io.waypost.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * One publisher and its subscribers, speaking MQTT 3.1.1 on raw sockets, so that no client library is measured. Every
 * message's size and number is checked, as is every acknowledgement.
 *
 * @param persistent whether the subscribers' sessions are
 */
record MqttLoad(int qos, int subscribers, boolean persistent) {

    static final Path MOSQUITTO = Path.of("/usr/sbin/mosquitto");

    static final int BODY_BYTES = 128;
    static final int BATCH = 250;
    static final int UNACKNOWLEDGED_WINDOW = 8000;
    private static final int IDS = 65_535;

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** How far the publisher may be ahead. At its defaults, Mosquitto drops what neither its queue of 1,000 nor the socket holds. */
    private int window() {
        return qos == 0 ? UNACKNOWLEDGED_WINDOW : 1000;
    }

    /** One connection, and how many messages or acknowledgements it has had. */
    private final class Peer {

        final SocketChannel channel;
        final ByteBuffer in = ByteBuffer.allocateDirect(256 * 1024);
        final ByteBuffer out = ByteBuffer.allocateDirect(BATCH * 2 * BODY_BYTES);

        final BitSet seen = new BitSet();

        volatile long count;

        Peer(Target system, boolean clean) throws IOException {
            channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), system.port()));
            channel.socket().setTcpNoDelay(true);
            exchange(
                    0x10,
                    4,
                    "MQTT",
                    new byte[] {4, (byte) (clean ? 0xC2 : 0xC0), 0, 0},
                    UUID.randomUUID().toString(),
                    Trial.USER,
                    system.password());
        }

        /** Sends a packet, and checks that the last byte of its answer is no refusal. */
        void exchange(int first, int answerBytes, Object... fields) throws IOException {
            out.put((byte) first).put((byte) 0);
            for (Object field : fields) {
                if (field instanceof String text) {
                    out.putShort((short) text.length()).put(text.getBytes(UTF_8));
                } else {
                    out.put((byte[]) field);
                }
            }
            out.put(1, (byte) (out.position() - 2));
            flush();
            byte[] answer = channel.socket().getInputStream().readNBytes(answerBytes);
            check(
                    answer.length == answerBytes && answer[answerBytes - 1] == (first == 0x10 ? 0 : qos),
                    "The server has refused.");
        }

        void flush() throws IOException {
            out.flip();
            while (out.hasRemaining()) {
                if (channel.write(out) == 0) {
                    LockSupport.parkNanos(50_000);
                }
            }
            out.clear();
        }

        /** {@code size} is that of each PUBLISH, or of each PUBACK. */
        void read(int size) throws IOException {
            check(channel.read(in) >= 0, "The server has closed a connection.");
            long next = count;
            int at = 0;
            for (; in.position() - at >= size; at += size) {
                boolean isAcknowledgement = size == Integer.BYTES;
                boolean right = isAcknowledgement
                        ? in.getInt(at) == (0x4002_0000 | (int) (next % IDS + 1))
                        : in.getInt(at) >>> Byte.SIZE == head(size) && isDue(in.getLong(at + size - Long.BYTES), next);
                if (!right) {
                    throw new IllegalStateException("In place of number %d came %08x...%08x."
                            .formatted(next, in.getInt(at), in.getInt(at + size - Integer.BYTES)));
                }
                if (!isAcknowledgement) {
                    acknowledge(at + size - BODY_BYTES - Short.BYTES);
                }
                next++;
            }
            in.flip().position(at);
            in.compact();
            count = next;
            if (size > Integer.BYTES) {
                flush();
            }
        }

        /** At QoS 1 Artemis can deliver out of order, so there each number must merely come once. */
        private boolean isDue(long number, long next) {
            if (qos == 0 || Math.abs(number - next) > window() || seen.get((int) number)) {
                return qos == 0 && number == next;
            }
            seen.set((int) number);
            return true;
        }

        private void acknowledge(int idAt) {
            if (qos > 0) {
                out.putShort((short) 0x4002).putShort(in.getShort(idAt));
            }
        }
    }

    private static void check(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }

    /** The first three bytes of a PUBLISH of that size. */
    private int head(int size) {
        int length = size - 3;
        return ((0x30 | (qos << 1)) << 16) | (((length & 0x7F) | 0x80) << 8) | (length >>> 7);
    }

    double deliveriesASecond(Target system, Duration duration) throws Exception {
        String topic = "bench/" + UUID.randomUUID().toString().substring(0, 8);
        ByteBuffer packet = ByteBuffer.allocate(5 + topic.length() + 2 * qos + BODY_BYTES);
        packet.putInt(head(packet.capacity()) << Byte.SIZE)
                .put((byte) topic.length())
                .put(topic.getBytes(UTF_8));
        List<Peer> peers = new ArrayList<>();
        ExecutorService reading = Executors.newSingleThreadExecutor();
        try (Selector selector = Selector.open()) {
            for (int i = 0; i < subscribers; i++) {
                Peer subscriber = new Peer(system, !persistent);
                subscriber.exchange(0x82, 5, new byte[] {0, 1}, topic, new byte[] {(byte) qos});
                peers.add(subscriber);
            }
            Peer publisher = new Peer(system, true);
            List<Peer> counted = Stream.concat(
                            peers.stream(), Stream.of(publisher).limit(qos))
                    .toList();
            for (Peer peer : counted) {
                peer.channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, peer);
            }
            peers.add(publisher);
            Thread sender = Thread.currentThread();
            Future<?> reader = reading.submit(() -> readAll(selector, publisher, packet.capacity(), sender));
            Sending sending = new Sending(this, publisher, counted, packet, reader);
            long before = sending.run(0, duration);
            long start = System.nanoTime();
            return (sending.run(before, duration) - before) * subscribers * 1e9 / (System.nanoTime() - start);
        } finally {
            reading.shutdownNow();
            for (Peer peer : peers) {
                peer.channel.close();
            }
        }
    }

    /** The reader unparks this thread as they come, and its failure is thrown here. */
    static void await(LongSupplier arrived, long count, Future<?> reader) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (arrived.getAsLong() < count) {
            if (reader.isDone()) {
                reader.get();
            }
            check(System.nanoTime() - deadline < 0, "Messages have not arrived.");
            LockSupport.parkNanos(1_000_000);
        }
    }

    private static boolean readAll(Selector selector, Peer publisher, int size, Thread sender) throws IOException {
        while (!Thread.currentThread().isInterrupted()) {
            selector.select();
            for (SelectionKey key : selector.selectedKeys()) {
                Peer peer = (Peer) key.attachment();
                peer.read(peer.equals(publisher) ? Integer.BYTES : size);
            }
            selector.selectedKeys().clear();
            LockSupport.unpark(sender);
        }
        return true;
    }

    private record Sending(MqttLoad load, Peer publisher, List<Peer> counted, ByteBuffer packet, Future<?> reader) {

        /** Publishes for that long, waits until all has arrived, and returns the next number. */
        long run(long first, Duration duration) throws Exception {
            long next = first;
            for (long end = System.nanoTime() + duration.toNanos(); System.nanoTime() - end < 0; ) {
                await(next + BATCH - load.window());
                for (int i = 0; i < BATCH; i++) {
                    if (load.qos > 0) {
                        packet.putShort(packet.capacity() - BODY_BYTES - Short.BYTES, (short) (next % IDS + 1));
                    }
                    publisher.out.put(packet.putLong(packet.capacity() - Long.BYTES, next++)
                            .array());
                }
                publisher.flush();
            }
            await(next);
            return next;
        }

        private void await(long count) throws Exception {
            for (Peer peer : counted) {
                MqttLoad.await(() -> peer.count, count, reader);
            }
        }
    }
}
