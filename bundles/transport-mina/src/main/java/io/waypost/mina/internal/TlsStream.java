package io.waypost.mina.internal;

import io.waypost.transport.Endpoint;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * Drives the JDK's {@link SSLEngine} through the I/O threads' buffers, so only those threads may write. MINA's SslFilter
 * is not used: it drops writes beyond a fixed queue, allocates for each one, and looks names up on the I/O thread.
 */
final class TlsStream implements ByteStream {

    /** What a handshake needs of its connection. */
    interface Host {

        /** Stops reading, runs the engine's slow steps elsewhere, and then reads again. */
        void offload(Runnable steps);

        void flush();
    }

    /** Bounds what a connection keeps when its socket fills. */
    private static final int WRITE_BYTES = 64 * 1024;

    private static final byte[] NONE = {};
    private static final ByteBuffer[] NO_DATA = {ByteBuffer.allocate(0)};

    private final SocketChannel channel;
    private final SSLEngine engine;
    private final Host host;
    private byte[] unread = NONE;
    private @Nullable ByteBuffer unwritten;

    TlsStream(SocketChannel channel, SSLEngine engine, Host host) {
        this.channel = channel;
        this.engine = engine;
        this.host = host;
    }

    void begin() throws SSLException {
        engine.beginHandshake();
    }

    @Nullable
    X509Certificate peerCertificate() {
        try {
            return (X509Certificate) engine.getSession().getPeerCertificates()[0];
        } catch (SSLPeerUnverifiedException e) {
            return null;
        }
    }

    @Override
    public boolean read(Endpoint endpoint) throws IOException {
        ByteBuffer in = IoThread.current().incoming().put(unread);
        in.limit(Math.min(in.capacity(), unread.length + Math.min(IoThread.READ_BYTES, endpoint.appetite())));
        boolean open = channel.read(in) >= 0;
        in.flip();
        ByteBuffer plain = IoThread.current().decrypted();
        boolean reading = true;
        while (reading) {
            HandshakeStatus before = engine.getHandshakeStatus();
            if (before == HandshakeStatus.NEED_TASK) {
                host.offload(this::runSlowSteps);
                open = true; // What is left may explain the end, and is read when the steps are done.
                break;
            }
            if (before == HandshakeStatus.NEED_WRAP) {
                host.flush();
            }
            SSLEngineResult result = engine.unwrap(in, plain);
            if (result.getHandshakeStatus() == HandshakeStatus.FINISHED) {
                host.flush();
            }
            if (result.getStatus() == Status.BUFFER_OVERFLOW) {
                deliver(plain, endpoint);
                continue;
            }
            open &= result.getStatus() != Status.CLOSED;
            reading = result.getStatus() == Status.OK
                    && (result.bytesConsumed() > 0 || engine.getHandshakeStatus() != before);
        }
        unread = in.hasRemaining() ? Arrays.copyOfRange(in.array(), in.position(), in.limit()) : NONE;
        deliver(plain, endpoint);
        return open;
    }

    private static void deliver(ByteBuffer plain, Endpoint endpoint) {
        if (plain.position() > 0) {
            endpoint.received(plain.array(), 0, plain.position());
            plain.clear();
        }
    }

    private void runSlowSteps() {
        for (Runnable step = engine.getDelegatedTask(); step != null; step = engine.getDelegatedTask()) {
            step.run();
        }
    }

    @Override
    public Written write(Endpoint endpoint, ByteBuffer[] views) throws IOException {
        ByteBuffer kept = unwritten;
        if (kept != null) {
            channel.write(kept);
            unwritten = kept.hasRemaining() ? kept : null;
            return kept.hasRemaining() ? Written.PART : Written.ALL;
        }
        // First, since the endpoint may flush another connection through this thread's buffer.
        int count = engine.getHandshakeStatus() == HandshakeStatus.NOT_HANDSHAKING ? endpoint.outgoing(views) : 0;
        ByteBuffer out = IoThread.current().encrypted();
        wrapControl(out);
        int consumed = wrapData(views, count, out);
        if (out.position() == 0) {
            return Written.NOTHING;
        }
        channel.write(out.flip());
        unwritten = out.hasRemaining()
                ? ByteBuffer.wrap(Arrays.copyOfRange(out.array(), out.position(), out.limit()))
                : null;
        // Last, for the same reason.
        endpoint.sent(consumed);
        return unwritten == null ? Written.ALL : Written.PART;
    }

    private void wrapControl(ByteBuffer out) throws SSLException {
        boolean progress = true;
        while (progress && engine.getHandshakeStatus() == HandshakeStatus.NEED_WRAP) {
            progress = engine.wrap(NO_DATA, out).bytesProduced() > 0;
        }
    }

    private int wrapData(ByteBuffer[] views, int count, ByteBuffer out) throws SSLException {
        if (count == 0) {
            return 0;
        }
        int consumed = 0;
        boolean progress = true;
        while (progress && views[count - 1].hasRemaining() && out.position() < WRITE_BYTES) {
            SSLEngineResult result = engine.wrap(views, 0, count, out);
            consumed += result.bytesConsumed();
            progress = result.bytesProduced() > 0;
        }
        Arrays.fill(views, 0, count, null);
        return consumed;
    }

    /** Tries once to tell the other side why the engine failed. Under the write lock, on an I/O thread. */
    void sendAlert() throws IOException {
        if (unwritten == null) {
            engine.closeOutbound();
            ByteBuffer out = IoThread.current().encrypted();
            wrapControl(out);
            channel.write(out.flip());
        }
    }
}
