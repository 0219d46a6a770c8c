package io.waypost.dispatcher.internal.session;

import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.hubs.Channel;
import io.waypost.dispatcher.hubs.Shipment;
import io.waypost.message.Sender;
import io.waypost.transport.Connection;
import io.waypost.wire.FrameSplitter;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The connection of an envoy: what the hub writes to it goes back to the other hub. Any thread may call it. */
final class ReturnPath implements Connection, FrameSplitter.Sink {

    final Line line;

    private final Channel channel;
    private final AtomicInteger signals = new AtomicInteger();
    private final ByteBuffer[] views = new ByteBuffer[8];
    private final FrameSplitter splitter = new FrameSplitter(this);
    private final ByteReader reader = new ByteReader();
    private @Nullable Shipment shipment;
    private Sender responder;
    private volatile long limit;
    private volatile boolean paused;
    private volatile boolean closed;

    ReturnPath(Exchange exchange, Channel channel) {

        this.channel = channel;
        this.responder = Letterbox.theHub(exchange.limits().hubName());
        this.line = exchange.newLine(this);
    }

    /** The envoy's credit. */
    long limit() {
        return limit;
    }

    boolean isPaused() {
        return paused;
    }

    /** One caller does the work of all that come meanwhile, so none waits with a lock of its own. */
    @Override
    public void flush() {
        if (signals.getAndIncrement() > 0) {
            return;
        }
        int served;
        do {
            served = signals.get();
            if (closed) {
                // The signals stay above zero, so this is the last.
                line.closed(null);
                return;
            }
            drain();
        } while (signals.addAndGet(-served) != 0);
    }

    private void drain() {
        for (int count = line.outgoing(views); count > 0; count = line.outgoing(views)) {
            int length = 0;
            for (int i = 0; i < count; i++) {
                length += views[i].remaining();
                splitter.feed(views[i].array(), views[i].position(), views[i].limit());
            }
            line.outbox.sent(length);
        }
        Arrays.fill(views, null);
        reader.release();
        if (shipment != null) {
            shipment.flush(envoy -> {});
        }
    }

    @Override
    public int longestFrame() {
        return Integer.MAX_VALUE - Frames.LENGTH_BYTES;
    }

    @Override
    public void frame(byte[] bytes, int from, int to, boolean owned) {
        int type = Frames.open(reader, bytes, from, to);
        switch (type) {
            case Frames.CREDIT -> {
                limit = Math.max(limit, reader.readLong());
                channel.credited();
            }
            case Frames.STAMP -> {
                reader.readLong();
                responder = Sender.read(reader);
            }
            case Frames.CONFIRM, Frames.REPLY, Frames.RESPONSE, Frames.REFUSAL, HubFrames.BOUNCE ->
                answer(type, reader.readVarint());
            default -> {}
        }
    }

    private void answer(int type, int id) {
        if (type == Frames.REFUSAL && id == Frames.UNCONFIRMED) {
            channel.refused(Frames.readFailure(reader));
            return;
        }
        if (shipment == null) {
            shipment = channel.shipper().newShipment();
        }
        Sender speaker = type == Frames.RESPONSE ? responder : Shipment.NOBODY;
        shipment.add(channel, speaker, type, id, reader.array(), reader.position(), reader.limit());
    }

    @Override
    public void pauseReading(boolean pause) {
        paused = pause;
    }

    @Override
    public void close() {
        closed = true;
        flush();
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
