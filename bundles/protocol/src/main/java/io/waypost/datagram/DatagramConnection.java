package io.waypost.datagram;

import static java.util.Objects.requireNonNull;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.time.Ticker;
import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import io.waypost.wire.DatagramSeal;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One end of a {@code udp} connection. It lies between a stream and that stream's endpoint, and neither sees a difference
 * but for LOST frames. The hub sends datagrams only to an address that has echoed its challenge. Any thread may call it.
 *
 * <pre>
 * In a datagram, sealed:
 *   HELLO     = 0  echo:16 bytes                  from the client, each second; zeros unless it answers a challenge
 *   CHALLENGE = 1  16 bytes                       from the hub, in answer to a HELLO from a new address
 *   MESSAGES  = 2  streamPosition:i64  before:count  { frame }  messages:i32  bytes:i32
 * On the stream:
 *   DATAGRAMS = what:u8  count                    0 marks what has been sent, 1 acknowledges, 2 says that the hub is ready
 *   count     = datagrams:i64  messages:i64  bytes:i64
 * </pre>
 */
public final class DatagramConnection implements Connection, Endpoint {

    /** The most that a message and its topic or addressee may take. */
    public static final int LONGEST_MESSAGE = 60_000;

    static final int MESSAGES = 2;
    static final int MARK = 0;

    /** Its count of messages is of those that were lost. */
    static final int ACK = 1;

    private static final int READY = 2;
    private static final int HELLO = 0;
    private static final int CHALLENGE = 1;
    private static final int CHALLENGE_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Completes once datagrams have gone both ways. */
    public final CompletableFuture<Boolean> ready = new CompletableFuture<>();

    final LongAdder undelivered = new LongAdder();

    private final Connection stream;
    private final DatagramPort port;
    private final boolean isHub;
    private final Split split = new Split(this);
    private final Merge merge = new Merge(this);
    private volatile @Nullable Endpoint endpoint;
    private volatile @Nullable DatagramSeal seal;
    private volatile @Nullable InetSocketAddress other;
    private volatile boolean paused;
    private volatile boolean holding;
    private volatile boolean closeWhenSent;
    private volatile @Nullable Thread writer;
    private volatile long lostThere;
    private int ticks;

    /** For the socket's thread. */
    private @Nullable InetSocketAddress challenged;

    private byte[] challenge = {};

    DatagramConnection(Connection stream, DatagramPort port, boolean isHub) {
        this.stream = stream;
        this.port = port;
        this.isHub = isHub;
        this.other = isHub ? null : stream.remote();
    }

    /** Makes the endpoint that it serves. */
    public <E extends Endpoint> E open(Function<Connection, E> maker) {
        E made = maker.apply(this);
        endpoint = made;
        stream.flush();
        return made;
    }

    /** Takes the keys, once the login has succeeded. */
    public void use(DatagramSeal keys) {
        seal = keys;
        port.add(keys.connection(), this);
        if (endpoint == null) {
            port.remove(keys.connection());
        }
    }

    /** The messages for the other end that were lost or too large. */
    public long undelivered() {
        return undelivered.sum() + lostThere;
    }

    /** Ten times a second. A client's greeting keeps its way through a NAT open, or finds the new one. */
    public void tick() {
        if (!isHub && (!isReady() || ++ticks % Ticker.TICKS_A_SECOND == 0)) {
            send(new ByteWriter().writeByte(HELLO).write(new byte[CHALLENGE_BYTES]));
        }
        guarded(merge::tick);
        if (split.tick()) {
            stream.flush();
        }
    }

    /** Sends a frame on the stream even while the window holds the endpoint's other frames back. */
    public void sendAhead(byte[] frame) {
        split.sendAhead(frame);
        stream.flush();
    }

    boolean isReady() {
        return ready.isDone();
    }

    boolean isPaused() {
        return paused;
    }

    void send(ByteWriter plain) {
        sendTo(plain, other);
    }

    private void sendTo(ByteWriter plain, @Nullable InetSocketAddress to) {
        DatagramSeal keys = seal;
        if (keys != null && to != null) {
            keys.send(plain, port.socket(), to);
        }
    }

    /** Returns whether {@link #endOfDatagrams} must follow. */
    boolean datagram(byte[] bytes, int length, InetSocketAddress from) {
        byte[] plain = requireNonNull(seal).open(bytes, length);
        if (plain == null) {
            return false;
        }
        ByteReader in = ByteReader.of(plain);
        int type = in.readByte();
        if (type == MESSAGES) {
            guarded(() -> merge.add(in));
        } else if (type == CHALLENGE && !isHub) {
            send(new ByteWriter().writeByte(HELLO).write(in.readRest()));
        } else if (type == HELLO && isHub && in.remaining() == CHALLENGE_BYTES && !from.equals(other)) {
            greeted(in.readRest(), from);
        }
        return type == MESSAGES;
    }

    private void greeted(byte[] echo, InetSocketAddress from) {
        if (from.equals(challenged) && MessageDigest.isEqual(echo, challenge)) {
            other = from;
            challenged = null;
            ready.complete(true);
            tell(READY, Count.ZERO);
            return;
        }
        if (!from.equals(challenged)) {
            challenged = from;
            challenge = new byte[CHALLENGE_BYTES];
            RANDOM.nextBytes(challenge);
        }
        sendTo(new ByteWriter().writeByte(CHALLENGE).write(challenge), from);
    }

    void endOfDatagrams() {
        guarded(merge::advance);
    }

    private void guarded(Runnable step) {
        try {
            step.run();
        } catch (WaypostException e) {
            stream.close();
        }
    }

    void tell(int what, Count count) {
        split.tell(what, count);
        stream.flush();
    }

    void heard(int what, Count count) {
        if (what == ACK) {
            lostThere = count.messages();
            split.acknowledged(count);
            stream.flush();
        } else if (what == READY && !isHub) {
            ready.complete(true);
        }
    }

    void show(byte[] bytes, int from, int to) {
        Endpoint current = endpoint;
        if (current != null && to > from) {
            current.received(bytes, from, to);
        }
    }

    void holdStream(boolean hold) {
        if (hold != holding) {
            holding = hold;
            applyPause();
        }
    }

    @Override
    public void pauseReading(boolean pause) {
        paused = pause;
        applyPause();
    }

    private synchronized void applyPause() {
        stream.pauseReading(paused || holding);
    }

    @Override
    public void received(byte[] bytes, int from, int to) {
        merge.received(bytes, from, to);
    }

    @Override
    public int appetite() {
        Endpoint current = endpoint;
        return current == null ? Integer.MAX_VALUE : current.appetite();
    }

    @Override
    public int outgoing(ByteBuffer[] views) {
        Endpoint current = endpoint;
        writer = Thread.currentThread();
        try {
            return current == null ? 0 : split.outgoing(current, views);
        } finally {
            writer = null;
        }
    }

    @Override
    public void sent(int length) {
        if (split.sent(length) && closeWhenSent) {
            stream.close();
        }
    }

    @Override
    public void closed(@Nullable Throwable cause) {
        guarded(merge::finish);
        Endpoint last = endpoint;
        endpoint = null;
        Optional.ofNullable(seal).ifPresent(keys -> port.remove(keys.connection()));
        if (!isHub) {
            port.close();
        }
        ready.complete(false);
        if (last != null) {
            last.closed(cause);
        }
    }

    @Override
    public void flush() {
        stream.flush();
    }

    /** An endpoint that closes once its last frame is taken has not had it written yet. */
    @Override
    public void close() {
        if (Thread.currentThread().equals(writer)) {
            closeWhenSent = true;
        } else {
            stream.close();
        }
    }

    @Override
    public @Nullable InetSocketAddress remote() {
        return stream.remote();
    }

    @Override
    public boolean isEncrypted() {
        return stream.isEncrypted();
    }

    @Override
    public @Nullable X509Certificate peerCertificate() {
        return stream.peerCertificate();
    }
}
