package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.client.Gap;
import io.waypost.message.Message;
import io.waypost.message.Stamp;
import io.waypost.time.LogThrottle;
import io.waypost.wire.Frames;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One listener's messages, still encoded, and the gaps among them. It decodes and calls on one thread at a time. */
final class ListenerQueue implements Runnable {

    private static final Logger LOG = LoggerFactory.getLogger(ListenerQueue.class);
    private static final long SLOW_NANOS = Duration.ofMillis(1).toNanos();

    /** What a queued run costs beyond its bytes. */
    private static final int RUN_OVERHEAD = 64;

    private static final RunArrays ARRAYS = new RunArrays();

    @SuppressWarnings("ArrayRecordComponent") // Runs are never compared.
    private record Run(Stamp stamp, byte[] frames, int length, boolean borrowed) {}

    /** Decodes one kind of frame for the user's listener. */
    interface Reader {

        Object listener();

        /** Takes a frame whose inbox has been read. {@code alone} is whether it has its array to itself. */
        void read(ByteReader frame, Stamp stamp, boolean alone) throws Exception;

        void gap(Gap gap) throws Exception;

        /** Whether it grants the hub credit, so that what is queued for it need never stop the client from reading. */
        default boolean limitsItself() {
            return false;
        }

        /** For the log. */
        default String describe(Gap gap) {
            return gap.toString();
        }

        /** Whether it must be shown the frames that are queued when its listener stops. */
        default boolean drains() {
            return false;
        }
    }

    final int id;
    final Reader reader;

    /** How many standings use this queue, and how many of those are being restored. Guarded by {@link Standings}. */
    int users;

    int restoring;

    /** Told once, however many of its standings it concerns. Guarded likewise. */
    String lastRefusal = "";

    /** Whether a subscription that was refused has been restored since the last gap. Guarded likewise. */
    boolean recovering;

    private final Backlog backlog;
    private final Callbacks callbacks;
    private final Deque<Object> items = new ArrayDeque<>(2);
    private final AtomicLong handled = new AtomicLong();
    private final LogThrottle throttle = new LogThrottle(Duration.ofSeconds(10));
    private final ByteReader frame = new ByteReader();
    private @Nullable Gap openGap;
    private long bytes;
    private boolean scheduled;
    private boolean slow;

    private long failures;

    ListenerQueue(int id, Reader reader, Backlog backlog, Callbacks callbacks) {
        this.id = id;
        this.reader = reader;
        this.backlog = backlog;
        this.callbacks = callbacks;
    }

    /** Queues a run without starting the listener, which {@link #wake} does once for a whole read. */
    void add(Stamp stamp, byte[] frames) {
        add(new Run(stamp, frames, frames.length, false));
    }

    /** The same for a run of several frames that fits one of the {@link RunArrays}. */
    void addCopy(Stamp stamp, byte[] bytes, int from, int to) {
        byte[] frames = ARRAYS.borrow();
        System.arraycopy(bytes, from, frames, 0, to - from);
        add(new Run(stamp, frames, to - from, true));
    }

    private void add(Run run) {
        closeGap();
        account(run.frames.length + RUN_OVERHEAD);
        synchronized (this) {
            items.add(run);
        }
    }

    /** Notes a gap, to be reported once messages flow again, so that what the listener then reloads stays current. */
    synchronized void openGap(ErrorCode code, String reason, boolean replace) {
        if (openGap == null || replace) {
            openGap = new Gap(code, reason, OptionalLong.empty(), false);
        }
    }

    private synchronized @Nullable Gap takeOpenGap() {
        Gap gap = openGap;
        openGap = null;
        return gap;
    }

    void closeGap() {
        Gap gap = takeOpenGap();
        if (gap != null) {
            enqueue(gap);
        }
    }

    void report(Gap gap) {
        if (gap.last()) {
            takeOpenGap();
        }
        closeGap();
        enqueue(gap);
    }

    private void enqueue(Gap gap) {
        synchronized (this) {
            items.add(gap);
        }
        wake();
    }

    void wake() {
        boolean apart;
        synchronized (this) {
            if (scheduled || items.isEmpty()) {
                return;
            }
            scheduled = true;
            apart = slow;
        }
        if (apart) {
            callbacks.executeApart(this);
        } else {
            callbacks.execute(this);
        }
    }

    /** Drops what is queued, for a listener that has no subscription left. */
    void clear() {
        if (reader.drains()) {
            return;
        }
        long dropped;
        synchronized (this) {
            dropped = items.stream()
                    .mapToLong(item -> item instanceof Run run ? run.frames.length + RUN_OVERHEAD : 0)
                    .sum();
            items.clear();
            openGap = null;
        }
        account(-dropped);
    }

    private void account(long change) {
        synchronized (this) {
            bytes += change;
        }
        if (!reader.limitsItself()) {
            backlog.changed(this, change);
        }
    }

    synchronized long bytes() {
        return bytes;
    }

    long handled() {
        return handled.get();
    }

    @Override
    public void run() {
        long started = System.nanoTime();
        for (Object item = next(started); item != null; item = next(started)) {
            if (item instanceof Run run) {
                deliver(run);
                account(-run.frames.length - RUN_OVERHEAD);
            } else if (item instanceof Gap gap) {
                LOG.warn("{}", reader.describe(gap));
                try {
                    reader.gap(gap);
                } catch (Exception | Error e) {
                    failed(e);
                }
            }
        }
    }

    private synchronized @Nullable Object next(long started) {
        Object item = items.poll();
        if (item == null) {
            scheduled = false;
            slow = System.nanoTime() - started > SLOW_NANOS;
        }
        return item;
    }

    private void deliver(Run run) {
        byte[] frames = run.frames;
        int at = 0;
        while (at < run.length) {
            int end = at + Frames.LENGTH_BYTES + ByteReader.intAt(frames, at);
            try {
                frame.wrap(frames, at + Frames.LENGTH_BYTES + 1, end).readVarint();
                reader.read(frame, run.stamp, end - at == frames.length);
            } catch (Exception | Error e) {
                failed(e);
            }
            handled.setOpaque(handled.getPlain() + 1);
            at = end;
        }
        frame.release();
        if (run.borrowed) {
            ARRAYS.giveBack(frames);
        }
    }

    static Message message(ByteReader frame, Stamp stamp, boolean alone) {
        return alone ? Message.adopt(frame, stamp) : Message.readChecked(frame, stamp);
    }

    private void failed(Throwable failure) {
        failures++;
        if (throttle.count() > 0) {
            LOG.error(
                    "The listener {} threw (failure {}), and goes on with its next message.",
                    reader.listener().getClass().getName(),
                    failures,
                    failure);
        }
    }
}
