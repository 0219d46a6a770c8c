package io.waypost.client.internal;

import io.waypost.wire.Frames;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Tells the hub which listeners are behind, so that it can slow their publishers while the client goes on reading for the
 * others. Reading stops only if that is not enough. Any thread may call it.
 */
final class Backlog {

    private static final int BEHIND_BYTES = 64 * 1024;

    /** All queues together may hold this many listener buffers. */
    private static final int BUFFERS_IN_ALL = 4;

    private final long fullBytes;
    private final long behindBytes;
    private final AtomicLong bytes = new AtomicLong();
    private final LongAdder runsHandled = new LongAdder();

    /** Each queue that is behind, and whether it is full. */
    private final Map<ListenerQueue, Boolean> behind = new ConcurrentHashMap<>();

    private volatile boolean overflowing;
    private @Nullable Link link;
    private boolean reported;

    Backlog(Tuning tuning) {
        fullBytes = tuning.listenerBufferBytes();
        behindBytes = Math.min(BEHIND_BYTES, fullBytes / 2);
    }

    synchronized void use(@Nullable Link next) {
        link = next;
        if (next != null) {
            next.pause(overflowing);
        }
    }

    void changed(ListenerQueue queue, long change) {
        long total = bytes.addAndGet(change);
        if (change < 0) {
            runsHandled.increment();
        }
        if (isOver(total, BUFFERS_IN_ALL * fullBytes, overflowing) != overflowing) {
            reviewTotal();
        }
        Boolean wasFull = behind.get(queue);
        long queued = queue.bytes();
        if (wasFull == null ? queued >= behindBytes : isOver(queued, fullBytes, wasFull) != wasFull) {
            review(queue);
        }
    }

    /** Once over a limit, a queue stays so until it has drained a quarter, to keep the reports few. */
    private static boolean isOver(long queued, long limit, boolean wasOver) {
        return queued >= (wasOver ? limit - limit / 4 : limit);
    }

    private synchronized void reviewTotal() {
        overflowing = isOver(bytes.get(), BUFFERS_IN_ALL * fullBytes, overflowing);
        use(link);
    }

    private synchronized void review(ListenerQueue queue) {
        boolean wasFull = behind.getOrDefault(queue, false);
        boolean full = isOver(queue.bytes(), fullBytes, wasFull);
        behind.put(queue, full);
        if (full != wasFull) {
            report();
        }
    }

    /** A number that changes whenever a listener finishes a message. */
    long progress() {
        return runsHandled.sum()
                + behind.keySet().stream().mapToLong(ListenerQueue::handled).sum();
    }

    synchronized void tick() {
        reviewTotal();
        behind.replaceAll((queue, wasFull) -> isOver(queue.bytes(), fullBytes, wasFull));
        behind.keySet().removeIf(queue -> queue.bytes() < behindBytes);
        if (reported || overflowing || !behind.isEmpty()) {
            report();
        }
    }

    private void report() {
        reported = !behind.isEmpty();
        if (link != null) {
            link.report(Frames.frame(Frames.BACKLOG, out -> {
                out.writeLong(progress());
                behind.forEach((queue, full) ->
                        out.writeVarint(queue.id).writeLong(queue.handled()).writeByte(full ? 1 : 0));
            }));
        }
    }
}
