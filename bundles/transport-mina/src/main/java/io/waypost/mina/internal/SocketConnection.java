package io.waypost.mina.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.security.cert.X509Certificate;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.apache.mina.core.buffer.IoBuffer;
import org.apache.mina.core.session.IoSession;
import org.apache.mina.transport.socket.nio.NioSession;
import org.jspecify.annotations.Nullable;

/**
 * One socket. Whoever flushes writes to it directly, which spares a lone message the wait for another thread. Writing is
 * handed over to the socket's I/O thread when flushes come in a burst, so that they share system calls, and when the
 * socket is full.
 */
public final class SocketConnection implements Connection, TlsStream.Host {

    /** A flush this soon after a write is taken as part of a burst. It is shorter than any round trip. */
    private static final long BURST_NANOS = 10_000;

    /** How many writes a connection gets before others have their turn. */
    private static final int WRITES_A_TURN = 4;

    private static final int VIEWS_A_WRITE = 8;

    private final IoSession session;
    private final InetSocketAddress remote;
    private final Executor handshakes;
    private final Function<Connection, ? extends Endpoint> endpoints;
    private final @Nullable TlsStream tls;
    private final ByteStream stream;
    private final ReentrantLock writing = new ReentrantLock();
    private final ByteBuffer[] views = new ByteBuffer[VIEWS_A_WRITE];
    private final AtomicBoolean handedOver = new AtomicBoolean();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile @Nullable Endpoint endpoint;
    private volatile long lastWrite = System.nanoTime();
    private boolean pausedByEndpoint;
    private boolean pausedByHandshake;

    private SocketConnection(
            IoSession session,
            @Nullable SSLEngine engine,
            Executor handshakes,
            Function<Connection, ? extends Endpoint> endpoints) {
        SocketChannel channel = (SocketChannel) ((NioSession) session).getChannel();
        this.session = session;
        this.remote = requireNonNull((InetSocketAddress) session.getRemoteAddress());
        this.handshakes = handshakes;
        this.endpoints = endpoints;
        this.tls = engine == null ? null : new TlsStream(channel, engine, this);
        this.stream = tls == null ? new PlainStream(channel) : tls;
    }

    public static void prepare(
            IoSession session,
            @Nullable SSLEngine engine,
            Executor handshakes,
            Function<Connection, ? extends Endpoint> endpoints) {
        session.setAttribute(SocketConnection.class, new SocketConnection(session, engine, handshakes, endpoints));
    }

    static SocketConnection of(IoSession session) {
        return (SocketConnection) session.getAttribute(SocketConnection.class);
    }

    void open() {
        endpoint = endpoints.apply(this);
        try {
            if (tls != null) {
                tls.begin();
            }
            flush();
        } catch (SSLException e) {
            fail(e);
        }
    }

    /** Returns false at the end of the stream. */
    boolean read() {
        Endpoint reader = endpoint;
        try {
            return reader != null && stream.read(reader);
        } catch (IOException | RuntimeException e) {
            fail(e);
            return true;
        }
    }

    @Override
    public void flush() {
        if (handedOver.get()) {
            return;
        }
        boolean direct = IoThread.isCurrent() || (tls == null && System.nanoTime() - lastWrite > BURST_NANOS);
        if (!(direct && tryWrite()) && handedOver.compareAndSet(false, true)) {
            session.write(IoBuffer.wrap(new byte[1]));
        }
    }

    private boolean tryWrite() {
        if (writing.isHeldByCurrentThread() || !writing.tryLock()) {
            return false;
        }
        try {
            return write();
        } finally {
            writing.unlock();
        }
    }

    /** Called by MINA for the token. Returns whether the token is used up. */
    boolean writeHandedOver() {
        writing.lock();
        try {
            if (!write()) {
                return false;
            }
            handedOver.set(false);
            // A flush just before that line relied on us. One just after it has queued a new token.
            return write() || !handedOver.compareAndSet(false, true);
        } finally {
            writing.unlock();
        }
    }

    /** Returns whether nothing is left to write. */
    private boolean write() {
        try {
            Endpoint source = endpoint;
            for (int i = 0; source != null && failure.get() == null; i++) {
                ByteStream.Written written = i < WRITES_A_TURN ? stream.write(source, views) : ByteStream.Written.PART;
                if (written != ByteStream.Written.ALL) {
                    return written == ByteStream.Written.NOTHING;
                }
                lastWrite = System.nanoTime();
            }
        } catch (SSLException | RuntimeException e) {
            fail(e);
        } catch (IOException e) {
            // Reading meets the same end, but first gets whatever explanation the other side sent.
            failure.compareAndSet(null, e);
            pauseReading(false);
        }
        return true;
    }

    @Override
    public synchronized void pauseReading(boolean paused) {
        pausedByEndpoint = paused;
        applyPause();
    }

    private synchronized void pauseForHandshake(boolean paused) {
        pausedByHandshake = paused;
        applyPause();
    }

    private void applyPause() {
        boolean paused = (pausedByEndpoint && failure.get() == null) || pausedByHandshake;
        if (paused && !session.isReadSuspended()) {
            session.suspendRead();
        } else if (!paused && session.isReadSuspended()) {
            session.resumeRead();
        }
    }

    @Override
    public void offload(Runnable steps) {
        pauseForHandshake(true);
        Processor processor = (Processor) session.getAttribute(Processor.class);
        handshakes.execute(() -> {
            steps.run();
            processor.execute(() -> {
                pauseForHandshake(false);
                if (!read()) {
                    close();
                }
                flush();
            });
        });
    }

    void fail(Throwable cause) {
        if (failure.compareAndSet(null, cause) && tls != null && cause instanceof SSLException && writing.tryLock()) {
            try {
                tls.sendAlert();
            } catch (IOException e) {
                cause.addSuppressed(e);
            } finally {
                writing.unlock();
            }
        }
        close();
    }

    @Override
    public void close() {
        session.closeNow();
    }

    /** Waits for a write in progress, since the endpoint may now reuse the memory that it showed. */
    void closed() {
        Endpoint last;
        writing.lock();
        try {
            last = endpoint;
            endpoint = null;
        } finally {
            writing.unlock();
        }
        if (last != null) {
            last.closed(failure.get());
        }
    }

    @Override
    public InetSocketAddress remote() {
        return remote;
    }

    @Override
    public boolean isEncrypted() {
        return tls != null;
    }

    @Override
    public @Nullable X509Certificate peerCertificate() {
        return tls == null ? null : tls.peerCertificate();
    }
}
