package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.datagram.DatagramConnection;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.time.Ticker;
import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import io.waypost.wire.FrameSplitter;
import io.waypost.wire.Frames;
import io.waypost.wire.Identify;
import io.waypost.wire.Trust;
import io.waypost.wire.Welcome;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The client's end of one connection. It reads the hub's frames on an I/O thread, and runs none of the user's code. */
public final class Link implements Endpoint, FrameSplitter.Sink {

    private static final int LONGEST_FRAME = 1 << 30;

    final CompletableFuture<byte[]> greeting = new CompletableFuture<>();
    final CompletableFuture<Welcome> welcome = new CompletableFuture<>();

    /** Completes with the reason, once and for all. */
    final CompletableFuture<WaypostException> ended = new CompletableFuture<>();

    final Connection connection;
    final Outgoing outgoing;
    /** Whether it is closed while it is not needed. */
    volatile boolean onDemand;

    private final Receivers receivers;
    private final FrameSplitter splitter = new FrameSplitter(this);
    private final ByteReader reader = new ByteReader();
    private final Deliveries deliveries;
    private volatile @Nullable String expectedProof;
    private volatile boolean heard;
    private boolean welcomed;
    private volatile boolean paused;
    private volatile boolean leaving;
    private int ticks;
    private int silentTicks;

    Link(Connection connection, SendQueue queue, Receivers receivers) {
        this.connection = connection;
        this.outgoing = new Outgoing(queue, receivers.queues().settlements, connection);
        this.receivers = receivers;
        this.deliveries =
                new Deliveries(receivers.standings(), () -> welcome.join().address());
    }

    void send(byte[] frame) {
        outgoing.add(frame);
        connection.flush();
    }

    void identify(Identify.Answer answer) {
        expectedProof = answer.proof();
        send(answer.frame());
    }

    <T> T await(CompletableFuture<T> step, Duration timeout, String silence) {
        try {
            step.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            abort(ErrorCode.DISCONNECTED.because(silence));
        } catch (InterruptedException e) {
            abort(Pending.interrupted(e));
        } catch (ExecutionException e) {
            throw WaypostException.from(e, ErrorCode.FAILED);
        }
        return Pending.await(step);
    }

    void awaitWelcome(Duration timeout) {
        await(welcome, timeout, "The hub did not answer the login in time.");
    }

    @Override
    public void received(byte[] bytes, int from, int to) {
        heard = true;
        receivers.callbacks().hold();
        try {
            if (!ended.isDone()) {
                splitter.feed(bytes, from, to);
            }
        } catch (WaypostException e) {
            abort(welcomed || e.code() == ErrorCode.UNVERIFIED ? e : ErrorCode.DISCONNECTED.because(e.getMessage()));
        } finally {
            receivers.callbacks().release();
            deliveries.endOfRead();
            reader.release();
        }
    }

    @Override
    public int longestFrame() {
        return welcomed ? LONGEST_FRAME : Frames.LONGEST_BEFORE_LOGIN;
    }

    @Override
    public void frame(byte[] bytes, int from, int to, boolean owned) {
        int type = reader.wrap(bytes, from + Frames.LENGTH_BYTES, to).readByte();
        if (!welcomed) {
            handshake(type);
            return;
        }
        if (type == Frames.DELIVER || type == Frames.LETTER) {
            deliveries.add(reader.readVarint(), bytes, from, to, owned);
            return;
        }
        deliveries.handOver();
        switch (type) {
            case Frames.JOBS -> deliveries.addJobs(reader.readVarint(), bytes, from, to, owned);
            case Frames.STAMP -> deliveries.readStamp(reader);
            case Frames.CONFIRM -> answer(reader.readVarint(), reader.readVarint());
            case Frames.REPLY -> answer(reader.readVarint(), Message.readChecked(reader, null));
            case Frames.RESPONSE ->
                answer(reader.readVarint(), ListenerQueue.message(reader, deliveries.stamp(), owned));
            case Frames.REFUSAL -> refuse(reader.readVarint(), Frames.readFailure(reader));
            case Frames.CREDIT -> {
                outgoing.allow(reader.readLong());
                connection.flush();
            }
            case Frames.HEARTBEAT -> outgoing.handled(reader.readLong());
            case Frames.LOST -> receivers.standings().lostDatagrams(reader.readLong());
            case Frames.NOTICE -> receivers.notice(reader.readText(), Message.readChecked(reader, null));
            case Frames.DONE -> abort(Frames.readFailure(reader));
            default -> {} // A later hub may send more kinds than this client knows.
        }
    }

    /** Until the hub has proved itself, nothing that it sends reaches a listener. */
    private void handshake(int type) {
        boolean local = connection.remote() == null;
        switch (type) {
            case Frames.IDENTIFY -> greeting.complete(reader.readRest());
            case Frames.WELCOME -> {
                Welcome offered = Welcome.of(Message.read(reader, MessageLimits.WIDEST));
                if (!local) {
                    offered.checkProof(expectedProof);
                }
                welcomed = welcome.complete(offered);
            }
            case Frames.DONE -> {
                WaypostException reason = Frames.readFailure(reader);
                // A stranger must not be able to make the client give up for good.
                boolean premature = !local && expectedProof == null && Reconnector.isFinal(reason);
                abort(premature ? ErrorCode.DISCONNECTED.because(reason.getMessage()) : reason);
            }
            default ->
                throw ErrorCode.PROTOCOL.because(
                        "The other end sent a frame of type %d before its welcome.".formatted(type));
        }
    }

    private void answer(int id, Object result) {
        if (id == Settlements.ID) {
            receivers.queues().settlements.answered(false);
            return;
        }
        Pending pending = outgoing.answered(id);
        if (pending != null) {
            pending.complete(result);
        }
    }

    private void refuse(int id, WaypostException reason) {
        String target = reader.remaining() > 0 ? reader.readText() : null;
        WaypostException refusal = target == null ? reason : reason.withOriginal(Message.readChecked(reader, null));
        Pending pending = outgoing.answered(id);
        if (pending != null) {
            pending.answer.completeExceptionally(refusal);
        } else if (id == Settlements.ID) {
            receivers.queues().settlements.answered(true);
        } else if (id == Frames.UNCONFIRMED && target != null) {
            receivers.failures().returned(target, refusal.original().orElseThrow(), refusal);
        } else if (id == Frames.UNCONFIRMED) {
            receivers.failures().failed(refusal);
        }
    }

    @Override
    public int outgoing(ByteBuffer[] views) {
        return outgoing.views(views);
    }

    @Override
    public void sent(int length) {
        if (outgoing.sent(length) && leaving) {
            connection.close();
        }
    }

    void pause(boolean pause) {
        if (paused != pause) {
            paused = pause;
            connection.pauseReading(pause);
        }
    }

    /** Keeps the heartbeat going both ways. For a link that has been welcomed. */
    void tick(long progress) {
        outgoing.expire();
        if (connection instanceof DatagramConnection udp) {
            udp.tick();
        }
        Duration heartbeat = welcome.join().heartbeat();
        if (++ticks % Ticker.ticks(heartbeat) == 0) {
            report(Frames.heartbeat(progress));
        }
        silentTicks = heard || paused ? 0 : silentTicks + 1;
        heard = false;
        Duration limit = heartbeat.multipliedBy(Welcome.MISSED_HEARTBEATS);
        if (silentTicks > Ticker.ticks(limit)) {
            abort(ErrorCode.DISCONNECTED.because("The hub sent no heartbeat for %d s.".formatted(limit.toSeconds())));
        }
    }

    /** A client that has paused its reading sees no acknowledgements of its datagrams, and must still say how it is doing. */
    void report(byte[] frame) {
        if (connection instanceof DatagramConnection udp) {
            udp.sendAhead(frame);
        } else {
            send(frame);
        }
    }

    /** Says goodbye, and closes once that is written. */
    void leave(WaypostException reason) {
        outgoing.add(Frames.done(reason));
        leaving = true;
        connection.flush();
    }

    void abort(WaypostException reason) {
        greeting.completeExceptionally(reason);
        welcome.completeExceptionally(reason);
        ended.complete(reason);
        connection.close();
    }

    @Override
    public void closed(@Nullable Throwable cause) {
        if (cause instanceof SSLException && !welcome.isDone()) {
            abort(Trust.explain(cause));
        } else {
            String end = cause == null
                    ? "The hub closed the connection."
                    : "The connection broke: %s.".formatted(WaypostException.describeRoot(cause));
            abort(ErrorCode.DISCONNECTED.because(
                    greeting.isDone() || welcome.isDone() ? end : end + " " + Trust.NO_GREETING));
        }
    }
}
