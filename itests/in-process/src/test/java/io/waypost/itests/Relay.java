package io.waypost.itests;

import io.waypost.transport.Address;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** A loopback proxy in front of the hub, which a test can freeze or cut as a network would. */
final class Relay implements AutoCloseable {

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicLong bytesHeld = new AtomicLong();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private boolean severed;
    private volatile boolean halfOpen;
    private volatile CountDownLatch towardsHub = new CountDownLatch(0);
    private volatile CountDownLatch towardsClient = new CountDownLatch(0);

    Relay(String hub) throws IOException {
        Address target = Address.parse(hub);
        threads.submit(() -> {
            while (true) {
                join(server.accept(), target);
            }
        });
    }

    private synchronized void join(Socket near, Address target) throws IOException {
        try {
            if (severed) {
                throw new IOException("The way is cut.");
            }
            Socket far = new Socket(target.host(), target.port());
            sockets.addAll(List.of(near, far));
            threads.submit(() -> copy(near, far, () -> towardsHub));
            threads.submit(() -> copy(far, near, () -> towardsClient));
        } catch (IOException e) {
            near.close();
        }
    }

    private Void copy(Socket from, Socket to, Supplier<CountDownLatch> gate) throws Exception {
        try (Closeable end = () -> closeUnlessHalfOpen(to)) {
            byte[] buffer = new byte[65536];
            for (int length = from.getInputStream().read(buffer);
                    length >= 0;
                    length = from.getInputStream().read(buffer)) {
                bytesHeld.addAndGet(length);
                gate.get().await();
                bytesHeld.addAndGet(-length);
                to.getOutputStream().write(buffer, 0, length);
            }
            return null;
        }
    }

    private void closeUnlessHalfOpen(Socket socket) throws IOException {
        if (!halfOpen) {
            socket.close();
        }
    }

    String address() {
        return "ka:127.0.0.1:" + server.getLocalPort();
    }

    void freezeTowardsHub() {
        towardsHub = new CountDownLatch(1);
    }

    void freezeTowardsClient() {
        towardsClient = new CountDownLatch(1);
    }

    long bytesHeld() {
        return bytesHeld.get();
    }

    void thaw() {
        towardsHub.countDown();
        towardsClient.countDown();
    }

    /** The hub is left with a connection that looks open. */
    void cutClientsOnly() throws IOException {
        halfOpen = true;
        sockets.get(0).close();
    }

    /** Cuts, and lets nothing through until it is mended. */
    synchronized void sever() throws IOException {
        severed = true;
        cut();
        thaw();
    }

    synchronized void mend() {
        severed = false;
    }

    void cut() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        cut();
        threads.shutdownNow();
    }
}
