package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Listener;
import io.waypost.client.Subscription;
import io.waypost.message.Message;
import io.waypost.message.Stamp;
import io.waypost.wire.Frames;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One listener's messages, still encoded, and the gaps among them. It decodes and calls on one thread at a time. */
final class ListenerQueue implements Runnable {

    private static final Logger LOG = LoggerFactory.getLogger(ListenerQueue.class);
    private static final long SLOW_NANOS = Duration.ofMillis(1).toNanos();
    private static final long FAILURE_LOG_NANOS = Duration.ofSeconds(10).toNanos();

    /** What a queued run costs beyond its bytes. */
    private static final int RUN_OVERHEAD = 64;

    @SuppressWarnings("ArrayRecordComponent") // Runs are never compared.
    private record Run(Stamp stamp, byte[] frames) {}

    final int id;
    final Listener listener;

    /** How many subscriptions use this queue, and how many of those are being restored. Guarded by {@link Subscriptions}. */
    int users;

    int restoring;

    private final IntFunction<@Nullable ClientSubscription> subscriptions;
    private final Backlog backlog;
    private final Callbacks callbacks;
    private final Deque<Object> items = new ArrayDeque<>(2);
    private final AtomicLong handled = new AtomicLong();
    private final ByteReader reader = new ByteReader();
    private @Nullable Gap openGap;
    private long bytes;
    private boolean scheduled;
    private boolean slow;
    private @Nullable ClientSubscription lastSubscription;
    private long failures;
    private long lastFailureLog;

    ListenerQueue(
            int id,
            Listener listener,
            IntFunction<@Nullable ClientSubscription> subscriptions,
            Backlog backlog,
            Callbacks callbacks) {
        this.id = id;
        this.listener = listener;
        this.subscriptions = subscriptions;
        this.backlog = backlog;
        this.callbacks = callbacks;
    }

    /** Queues a run without starting the listener, which {@link #wake} does once for a whole read. */
    void add(Stamp stamp, byte[] frames) {
        closeGap();
        account(frames.length + RUN_OVERHEAD);
        synchronized (this) {
            items.add(new Run(stamp, frames));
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
        backlog.changed(this, change);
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
                LOG.warn("{}", gap);
                try {
                    listener.onGap(gap);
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
        while (at < frames.length) {
            int end = at + Frames.LENGTH_BYTES + ByteReader.intAt(frames, at);
            try {
                Delivery delivery = decode(
                        reader.wrap(frames, at + Frames.LENGTH_BYTES + 1, end), run.stamp, end - at == frames.length);
                if (delivery != null) {
                    listener.onDelivery(delivery);
                }
            } catch (Exception | Error e) {
                failed(e);
            }
            handled.setOpaque(handled.getPlain() + 1);
            at = end;
        }
        reader.release();
    }

    /** Returns null if every subscription that it matched has been closed since. */
    private @Nullable Delivery decode(ByteReader frame, Stamp stamp, boolean alone) {
        frame.readVarint();
        int count = frame.readVarint();
        ClientSubscription first = null;
        List<Subscription> several = count > 1 ? new ArrayList<>(count) : null;
        for (int i = 0; i < count; i++) {
            ClientSubscription subscription = find(frame.readVarint());
            if (first == null) {
                first = subscription;
            }
            if (subscription != null && several != null) {
                several.add(subscription);
            }
        }
        if (first == null) {
            return null;
        }
        List<Subscription> matched = several == null ? first.alone : List.copyOf(several);
        String topic = first.pattern();
        if (first.hasWildcard) {
            topic = frame.readText();
        } else {
            frame.skipSized();
        }
        return new Delivery(topic, alone ? Message.adopt(frame, stamp) : Message.readChecked(frame, stamp), matched);
    }

    private @Nullable ClientSubscription find(int subscriptionId) {
        if (lastSubscription == null || lastSubscription.id != subscriptionId) {
            lastSubscription = subscriptions.apply(subscriptionId);
        }
        return lastSubscription == null || lastSubscription.closed ? null : lastSubscription;
    }

    private void failed(Throwable failure) {
        long now = System.nanoTime();
        if (failures++ == 0 || now - lastFailureLog > FAILURE_LOG_NANOS) {
            lastFailureLog = now;
            LOG.error(
                    "The listener {} threw (failure {}), and goes on with its next message.",
                    listener.getClass().getName(),
                    failures,
                    failure);
        }
    }
}
