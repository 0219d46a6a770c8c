package io.waypost.dispatcher.internal.listen;

import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One end of a connection inside the container. It hands the other end's endpoint the same frames that a socket would
 * carry, so bundles get the same permissions, limits and back-pressure as everyone else.
 */
public final class Pipe implements Connection {

    private final Executor executor;
    private final AtomicBoolean closed;
    private final AtomicInteger signals = new AtomicInteger();
    private final ByteBuffer[] views = new ByteBuffer[8];
    private final CompletableFuture<Endpoint> endpoint = new CompletableFuture<>();
    private final Pipe other;
    private volatile boolean paused;

    private Pipe(Executor executor, @Nullable Pipe first) {
        this.executor = executor;
        this.closed = first == null ? new AtomicBoolean() : first.closed;
        this.other = first == null ? new Pipe(executor, this) : first;
    }

    public static <E extends Endpoint> E join(
            Executor executor, Function<Connection, E> client, Function<Connection, Endpoint> hub) {
        Pipe pipe = new Pipe(executor, null);
        E opened = client.apply(pipe);
        pipe.endpoint.complete(opened);
        pipe.other.endpoint.complete(hub.apply(pipe.other));
        return opened;
    }

    @Override
    public void flush() {
        if (signals.getAndIncrement() == 0) {
            executor.execute(this::pump);
        }
    }

    private synchronized void pump() {
        Endpoint source = endpoint.join();
        Endpoint target = other.endpoint.join();
        int served;
        do {
            served = signals.get();
            boolean moved = true;
            while (moved && !closed.get() && !other.paused) {
                moved = move(source, target);
            }
        } while (signals.addAndGet(-served) != 0);
    }

    private boolean move(Endpoint source, Endpoint target) {
        int count = source.outgoing(views);
        int length = 0;
        for (int i = 0; i < count; i++) {
            length += views[i].remaining();
            target.received(views[i].array(), views[i].position(), views[i].limit());
        }
        Arrays.fill(views, 0, count, null);
        if (count > 0) {
            source.sent(length);
        }
        return count > 0;
    }

    @Override
    public void pauseReading(boolean pause) {
        paused = pause;
        if (!pause) {
            other.flush();
        }
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            executor.execute(() -> {
                // Each waits for a pump in progress, and moves nothing now that the pipe is closed.
                pump();
                other.pump();
                endpoint.join().closed(null);
                other.endpoint.join().closed(null);
            });
        }
    }

    @Override
    public @Nullable InetSocketAddress remote() {
        return null;
    }

    @Override
    public boolean isEncrypted() {
        return false;
    }

    @Override
    public @Nullable X509Certificate peerCertificate() {
        return null;
    }
}
