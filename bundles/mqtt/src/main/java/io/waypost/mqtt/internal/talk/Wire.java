package io.waypost.mqtt.internal.talk;

import static java.util.Objects.requireNonNull;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.gateway.Interpreter;
import io.waypost.dispatcher.gateway.Visit;
import io.waypost.mqtt.internal.packet.Reason;
import io.waypost.mqtt.internal.packet.Refusal;
import io.waypost.time.Ticker;
import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import io.waypost.wire.FrameSplitter;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves one connection's bytes between its socket, its {@link Conversation} and the hub. The conversation runs under this
 * object's lock and only fills buffers. They are passed on with no lock held, since that can lead into other connections.
 */
final class Wire implements Endpoint, Interpreter {

    private static final Logger LOG = LoggerFactory.getLogger(Wire.class);

    /** No more deliveries are translated while so much waits for the socket. */
    private static final int FULL_BYTES = 128 * 1024;

    private static final int BYTES_A_STEP = 32 * 1024;
    private static final int BURST_BYTES = 16 * 1024;

    /** Closing while the client still writes would reset the connection, and could cost it the explanation. */
    private static final int LINGER_TICKS = 3;

    private static final int LONGEST_LINGER_TICKS = 4 * Ticker.TICKS_A_SECOND;

    /** For so long a client may hold room for a large message without reading. */
    private static final int STALL_TICKS = 10 * Ticker.TICKS_A_SECOND;

    final Connection socket;

    /** By request. The hub reads them without the lock. */
    final Map<Integer, byte[]> witnesses = new ConcurrentHashMap<>(0);

    /** Guarded by this, as are the next two. */
    ByteWriter toClient = new ByteWriter(0);

    ByteWriter toHub = new ByteWriter(0);

    private final Conversation conversation;
    private final Executor thread;
    private final Executor writers;
    private final AtomicBoolean passedOn = new AtomicBoolean();
    private final Buffers buffers;
    private final FrameSplitter answers;
    private final FrameSplitter deliveries;
    private final ByteBuffer[] pulled = new ByteBuffer[1];
    private final ReentrantLock feeding = new ReentrantLock();
    private final AtomicInteger drains = new AtomicInteger();

    private volatile @Nullable Visit visit;
    private volatile @Nullable WaypostException hubEnd;
    private volatile boolean gone;
    private volatile boolean hubClosed;
    private volatile boolean pausedByHub;
    private volatile boolean starved;
    private volatile int reserved;
    private volatile boolean progressed;

    /** What the socket has been shown, and how much of that it has taken. */
    private ByteWriter writing = new ByteWriter(0);

    private int written;

    private boolean paused;

    private int lingerTicks = -1;
    private int closingTicks;
    private int stalledTicks;
    private int endTicks;

    Wire(Connection socket, Conversation conversation, Conversations shared) {
        this.buffers = shared.buffers;
        this.writers = shared.writers;
        this.socket = socket;
        this.conversation = conversation;
        this.thread = shared.sessions.thread;
        this.answers = new FrameSplitter(conversation.fromHub);
        this.deliveries = new FrameSplitter(conversation.fromHub);
    }

    void open(Function<Interpreter, Visit> door) {
        visit = door.apply(this);
    }

    Visit visit() {
        return requireNonNull(visit);
    }

    /** Runs a step of the conversation from outside it. */
    void run(Runnable step) {
        locked(step);
        feed();
        flush();
    }

    /** Returns a future that completes as a step of the conversation. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are passed on.
    <T> CompletableFuture<T> adopt(CompletableFuture<T> outside) {
        if (outside.isDone()) {
            return outside;
        }
        CompletableFuture<T> inside = new CompletableFuture<>();
        outside.whenCompleteAsync(
                (result, failure) -> run(() -> {
                    if (failure == null) {
                        inside.complete(result);
                    } else {
                        inside.completeExceptionally(failure);
                    }
                }),
                thread);
        return inside;
    }

    /** Runs an action once the lock has been let go. */
    void later(Runnable action) {
        thread.execute(action);
    }

    private synchronized void locked(Runnable step) {
        try {
            step.run();
        } catch (Refusal e) {
            conversation.fail(e);
        } catch (RuntimeException e) {
            LOG.error("Could not serve an MQTT client.", e);
            conversation.fail(Reason.UNSPECIFIED.because("The hub failed on this connection. Its log has the cause."));
        }
        conversation.endStep();
        boolean pause =
                lingerTicks < 0 && (pausedByHub || toClient.size() > 4 * FULL_BYTES || conversation.isCongested());
        if (pause != paused) {
            paused = pause;
            socket.pauseReading(pause);
        }
    }

    /** Under the lock, as is the next. */
    boolean isPaused() {
        return paused;
    }

    void closeSoon() {
        lingerTicks = Math.max(0, lingerTicks);
    }

    @Override
    public void received(byte[] bytes, int from, int to) {
        feeding.lock();
        try {
            locked(() -> {
                lingerTicks = Math.min(0, lingerTicks);
                toHub = buffers.orLent(toHub);
                conversation.received(bytes, from, to);
            });
            handOver();
            conversation.expectRest(visit());
        } finally {
            feeding.unlock();
        }
        feed();
        if (hasOutput()) {
            flush();
        }
    }

    private synchronized boolean hasOutput() {
        return toClient.size() > 0 || conversation.hasResumed();
    }

    private synchronized boolean hasRequests() {
        return toHub.size() > 0;
    }

    /** Whoever is feeding already takes these requests along. */
    private void feed() {
        while (!feeding.isHeldByCurrentThread() && hasRequests() && feeding.tryLock()) {
            try {
                handOver();
            } finally {
                feeding.unlock();
            }
        }
    }

    private void handOver() {
        ByteWriter frames;
        synchronized (this) {
            frames = toHub;
            toHub = new ByteWriter(0);
        }
        if (frames.size() > 0) {
            visit().request(frames.array(), 0, frames.size());
        }
        buffers.giveBack(frames);
    }

    @Override
    public int outgoing(ByteBuffer[] views) {
        if (written == writing.size()) {
            writing = buffers.giveBack(writing);
            written = 0;
            synchronized (this) {
                toClient = buffers.orLent(toClient);
            }
            pull();
            synchronized (this) {
                ByteWriter empty = writing;
                writing = toClient.size() > 0 ? toClient : buffers.giveBack(toClient);
                toClient = empty;
            }
        }
        views[0] = ByteBuffer.wrap(writing.array(), written, writing.size() - written);
        return views[0].hasRemaining() ? 1 : 0;
    }

    @Override
    public void sent(int length) {
        written += length;
        progressed = true;
    }

    private void pull() {
        Visit current = visit;
        if (current == null) {
            return;
        }
        WaypostException end = hubEnd;
        boolean more = true;
        while (more) {
            more = pull(current.answers(), answers)
                    || (mayTranslate(current) && pull(current.deliveries(), deliveries));
            feed();
        }
        locked(() -> {
            if (end != null && (toClient.size() == 0 || gone)) {
                conversation.hubEnded(end);
            }
        });
        feed();
    }

    /** A large message is held whole, twice, so it waits for room in the hub's budget. */
    private boolean mayTranslate(Visit current) {
        int large = deliveries.partialSize() > FULL_BYTES ? deliveries.partialSize() : 0;
        boolean takes;
        synchronized (this) {
            if (toClient.size() >= FULL_BYTES) {
                return false;
            }
            takes = conversation.takesDeliveries();
        }
        int wanted = takes || reserved > 0 ? (int) Math.min(Integer.MAX_VALUE, 2L * large) : 0;
        if (wanted != reserved) {
            starved = !current.reserve(wanted);
            reserved = starved ? 0 : wanted;
        }
        return takes && wanted == reserved;
    }

    private boolean pull(Visit.Source source, FrameSplitter splitter) {
        if (source.outgoing(pulled) == 0) {
            return false;
        }
        ByteBuffer view = pulled[0];
        int length = Math.min(BYTES_A_STEP, view.remaining());
        locked(() -> splitter.feed(view.array(), view.position(), view.position() + length));
        pulled[0] = null;
        source.sent(length);
        return true;
    }

    @Override
    public void closed(@Nullable Throwable cause) {
        gone = true;
        run(() -> conversation.socketClosed(cause));
    }

    /** Once the socket has gone, the hub's answers are still needed. One caller does the work of all that come meanwhile. */
    @Override
    public void flush() {
        if (!gone) {
            write();
        } else if (drains.getAndIncrement() == 0) {
            int served;
            do {
                served = drains.get();
                boolean last = hubClosed;
                locked(() -> toClient = new ByteWriter(0));
                pull();
                if (last && visit != null) {
                    // The count stays above zero, so this is the last.
                    visit().release();
                    run(() -> conversation.hubEnded(requireNonNull(hubEnd)));
                    return;
                }
            } while (drains.addAndGet(-served) != 0);
        }
    }

    /** A burst is translated and written on another thread, while the publisher's goes on reading. */
    private void write() {
        Visit current = visit;
        if (current == null || current.backlog() < BURST_BYTES || socket.isEncrypted()) {
            socket.flush();
        } else if (passedOn.compareAndSet(false, true)) {
            writers.execute(() -> {
                passedOn.set(false);
                socket.flush();
            });
        }
    }

    @Override
    public void pauseReading(boolean pause) {
        pausedByHub = pause;
        // The caller holds a lock of the hub's.
        later(() -> run(() -> {}));
    }

    @Override
    public byte @Nullable [] witnessOf(int request) {
        return witnesses.get(request);
    }

    @Override
    public void ended(WaypostException reason) {
        hubEnd = reason;
    }

    @Override
    public void close() {
        hubClosed = true;
        flush();
    }

    @Override
    public void tick() {
        if (visit == null) {
            return;
        }
        boolean close;
        synchronized (this) {
            locked(this::watch);
            close = lingerTicks >= 0 && (++lingerTicks > LINGER_TICKS || ++closingTicks > LONGEST_LINGER_TICKS);
        }
        feed();
        if (close && !gone) {
            socket.close();
        } else if (starved || hubEnd != null || hasOutput()) {
            flush();
        }
    }

    private void watch() {
        boolean idle = !progressed;
        stalledTicks = reserved > 0 && !progressed ? stalledTicks + 1 : 0;
        progressed = false;
        if (hubEnd != null && ++endTicks > LINGER_TICKS && (hubClosed || idle)) {
            conversation.hubEnded(hubEnd);
        }
        if (stalledTicks > STALL_TICKS) {
            throw Reason.QUOTA_EXCEEDED.because("The client has taken nothing of a large message for 10 s.");
        }
        conversation.tick();
    }
}
