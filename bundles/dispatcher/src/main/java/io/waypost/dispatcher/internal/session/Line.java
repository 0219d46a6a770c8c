package io.waypost.dispatcher.internal.session;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.datagram.DatagramConnection;
import io.waypost.dispatcher.internal.flow.Memory;
import io.waypost.dispatcher.internal.flow.Outbox;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import io.waypost.wire.FrameSplitter;
import io.waypost.wire.Frames;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hub's end of one connection: it cuts frames for the current {@link Stage}, holds the outbox, and ends politely. */
final class Line implements Endpoint, FrameSplitter.Sink {

    /** How long a line that has ended may take to send what is queued. */
    static final Duration LONGEST_DRAIN = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(Line.class);

    /** Closing while the client still writes would reset the connection, and could cost it the explanation. */
    private static final int LINGER_TICKS = 5;

    /** A read or a partial frame this small needs no room in the budget. */
    private static final int PETTY_BYTES = 8 * 1024;

    final Connection connection;
    final Outbox outbox;
    /** What a gateway has of its next frame. */
    volatile int unfinishedBytes;

    private final Memory memory;
    private final Consumer<Line> onClosed;
    private final FrameSplitter splitter = new FrameSplitter(this);
    private final ByteReader reader = new ByteReader();
    private volatile @Nullable Stage stage;
    private volatile boolean ended;
    private volatile boolean broken;
    private volatile boolean cutShort;
    private volatile long receivedBytes;
    private @Nullable Stage reading;
    private int wanted;
    private int reserved;
    private boolean pausedByStage;
    private boolean paused;
    private int drainTicks;
    private int lingerTicks;

    Line(Connection connection, Memory memory, Consumer<Line> onClosed) {
        this.connection = connection;
        this.memory = memory;
        this.onClosed = onClosed;
        this.outbox = new Outbox(memory);
        memory.share(1);
    }

    /** Returns false if the line has ended, in which case the stage will hear nothing. */
    synchronized boolean enter(Stage next) {
        if (!ended) {
            stage = next;
        }
        return !ended;
    }

    boolean isOpen() {
        return !ended;
    }

    /** Whether its connection closed with no reason given by either side. */
    boolean isBroken() {
        return broken;
    }

    long receivedBytes() {
        return receivedBytes;
    }

    void send(byte[] frame) {
        outbox.add(frame, frame.length);
        connection.flush();
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the reading thread writes it.
    public void received(byte[] bytes, int from, int to) {
        Stage current = stage;
        if (current == null || ended) {
            return;
        }
        receivedBytes += to - from;
        reading = current;
        try {
            splitter.feed(bytes, from, to);
        } catch (WaypostException e) {
            end(e);
        } catch (RuntimeException e) {
            LOG.error("Could not handle a frame from {}.", current, e);
            end(ErrorCode.FAILED.because("The hub failed on this connection's input. Its log has the cause."));
        } finally {
            reader.release();
            current.endOfRead();
        }
        // A gateway passes on only whole frames.
        if (!(connection instanceof Guest)) {
            expect(splitter.partialSize());
        }
    }

    void expect(int frameBytes) {
        want(frameBytes > PETTY_BYTES ? frameBytes : 0);
    }

    @Override
    public int longestFrame() {
        return requireNonNull(reading).longestFrame();
    }

    @Override
    public void frame(byte[] bytes, int from, int to, boolean owned) {
        if (owned) {
            want(0);
        }
        if (!ended) {
            reader.wrap(bytes, from + Frames.LENGTH_BYTES, to);
            requireNonNull(reading).frame(reader.readByte(), reader, to - from, owned);
        }
    }

    @Override
    public int appetite() {
        return reserved == 0 && memory.isExhausted() ? PETTY_BYTES : Integer.MAX_VALUE;
    }

    /** Reading stops until the budget has room for the whole of a frame that has begun. */
    private synchronized void want(int frameBytes) {
        wanted = ended ? 0 : frameBytes;
        if (reserved != wanted && reserved > 0) {
            memory.unreserve(reserved);
            reserved = 0;
        }
        if (reserved != wanted && memory.reserve(wanted)) {
            reserved = wanted;
        }
        boolean pause = !ended && (pausedByStage || reserved != wanted);
        if (pause != paused) {
            paused = pause;
            connection.pauseReading(pause);
        }
    }

    synchronized void pause(boolean pause) {
        pausedByStage = pause;
        want(wanted);
    }

    synchronized boolean isPaused() {
        return paused;
    }

    /** The room that a frame under way holds in the budget. */
    synchronized int reservation() {
        return reserved;
    }

    @Override
    public int outgoing(ByteBuffer[] views) {
        return outbox.outgoing(views);
    }

    @Override
    public void sent(int length) {
        outbox.sent(length);
        drained();
    }

    void drained() {
        Stage current = stage;
        if (current != null) {
            current.drained();
        }
    }

    void tick() {
        if (connection instanceof DatagramConnection udp) {
            udp.tick();
        } else if (connection instanceof Guest guest) {
            guest.interpreter.tick();
        }
        Stage current = stage;
        if (ended) {
            lingerTicks = outbox.weight() == 0 ? lingerTicks + 1 : 0;
            if (lingerTicks > LINGER_TICKS || ++drainTicks > Ticker.ticks(LONGEST_DRAIN)) {
                if (outbox.weight() > 0) {
                    cutShort = true;
                }
                connection.close();
            }
        } else if (current != null) {
            synchronized (this) {
                want(wanted);
            }
            current.tick();
        }
    }

    /** Whether the client has not taken all that was queued for it, or was closed for taking too long. */
    boolean leavesUnsent() {
        return cutShort || outbox.weight() > 0;
    }

    /** Sends the reason after whatever is queued, and then closes. */
    void end(WaypostException reason) {
        outbox.addLast(Frames.done(reason));
        leave(reason);
        connection.flush();
    }

    /** Closes at once, for a client that is not reading or has left. */
    void abort(WaypostException reason) {
        leave(reason);
        connection.close();
    }

    private void leave(WaypostException reason) {
        Stage last;
        synchronized (this) {
            if (ended) {
                return;
            }
            ended = true;
            if (connection instanceof Guest guest) {
                guest.interpreter.ended(reason);
            }
            last = stage;
            want(0);
        }
        if (last != null) {
            last.ended(reason);
        }
    }

    @Override
    public void closed(@Nullable Throwable cause) {
        outbox.discard();
        memory.share(-1);
        broken = !ended;
        leave(
                cause == null
                        ? ErrorCode.DISCONNECTED.because("The client closed the connection.")
                        : ErrorCode.DISCONNECTED.because(
                                "The connection broke: %s."
                                        .formatted(Printable.escape(WaypostException.describe(cause))),
                                cause));
        onClosed.accept(this);
    }
}
