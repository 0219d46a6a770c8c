package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.internal.extension.Faults;
import io.waypost.time.Ticker;
import io.waypost.wire.Frames;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one session's requests in order. They are handled on the reading thread, in place, for as long as none has to
 * block or wait. One that does is copied here with all that follow it, and a worker takes over until the lane is empty.
 * Reading goes on meanwhile, so heartbeats still arrive; credit bounds what can gather.
 */
final class Lane {

    /** Thrown in a worker whose call outlasted the time-out, and whose session has gone on without it. */
    static final class Abandoned extends Error {

        private static final long serialVersionUID = 1L;
    }

    private static final Logger LOG = LoggerFactory.getLogger(Lane.class);

    /** What a waiting frame costs beyond its bytes. */
    private static final int FRAME_OVERHEAD = 32;

    private final HubSession session;
    private final Batch inline;
    private final Deque<byte[]> waiting = new ArrayDeque<>(0);

    /** Whether frames go to the queue. Only the reading thread sets it, and only a worker clears it. */
    private volatile boolean diverted;

    private long waitingBytes;
    private boolean running;
    private boolean parked;

    /** What a worker is about to wait for may have happened since it looked. */
    private boolean retryAsked;

    private boolean discarded;
    private long now;
    private long unavailableSince;
    private long lastUnavailable = Integer.MIN_VALUE;
    private @Nullable CallOut callOut;

    private record CallOut(String what, Thread thread, Batch batch, long started) {}

    Lane(HubSession session) {
        this.session = session;
        this.inline = new Batch(session, null);
    }

    /** On the reading thread. */
    void submit(int type, ByteReader payload, int size, boolean owned) {
        byte[] bytes = payload.array();
        int end = payload.limit();
        if (diverted || inline.isBlocked() || !inline.handle(type, payload, size, owned)) {
            inline.flush();
            enqueue(owned ? bytes : Arrays.copyOfRange(bytes, end - size, end));
        }
    }

    /** Handles a request that needs no credit, on the reading thread, whatever waits. */
    void overtake(int type, ByteReader payload, int size) {
        inline.handle(type, payload, size, false);
    }

    /** Goes on with whatever waited for deferred requests to be answered. */
    void resume() {
        if (diverted || session.line.isPaused()) {
            advance(true);
        }
    }

    private synchronized void enqueue(byte[] frame) {
        if (!discarded) {
            diverted = true;
            waiting.add(frame);
            waitingBytes += frame.length;
            session.exchange.memory.charge(frame.length + FRAME_OVERHEAD);
        }
    }

    /** On the reading thread. */
    void endOfRead() {
        inline.flush();
        if (diverted || session.deferrals.isFlooded()) {
            advance(false);
        } else {
            session.credit.renew();
        }
    }

    private synchronized void advance(boolean retry) {
        parked &= !retry;
        retryAsked |= retry;
        if (diverted && !running && !parked) {
            running = true;
            retryAsked = false;
            session.exchange.workers.execute(this::work);
        }
        session.line.pause(session.deferrals.isFlooded()
                || (diverted && (isOverdrawn() || session.exchange.memory.isExhausted())));
    }

    /** A request needs credit only to start, so the size of the last one does not count. */
    synchronized boolean isOverdrawn() {
        return !waiting.isEmpty() && session.credit.isOverdrawn(waitingBytes - waiting.getLast().length);
    }

    private void work() {
        Batch batch = new Batch(session, this);
        ByteReader reader = new ByteReader();
        try {
            for (byte[] frame = next(batch); frame != null; frame = next(batch)) {
                reader.wrap(frame, Frames.LENGTH_BYTES, frame.length);
                if (batch.isBlocked() || !batch.handle(reader.readByte(), reader, frame.length, true)) {
                    batch.flush();
                    park();
                    return;
                }
                removeFirst();
            }
            // Credit waits until now, or a busy sender would never let the lane empty.
            session.credit.renew();
        } catch (Abandoned e) {
            LOG.debug("A call for {} has returned after its time-out.", session);
        } catch (RuntimeException | Error e) {
            batch.flush();
            session.disconnect(WaypostException.from(e, ErrorCode.FAILED));
        }
    }

    private byte @Nullable [] next(Batch batch) {
        synchronized (this) {
            if (!waiting.isEmpty()) {
                return waiting.peek();
            }
        }
        batch.flush();
        synchronized (this) {
            if (waiting.isEmpty()) {
                running = false;
                diverted = false;
                session.line.pause(false);
            }
            return waiting.peek();
        }
    }

    private synchronized void park() {
        running = false;
        parked = !retryAsked;
        advance(false);
    }

    private synchronized void removeFirst() {
        byte[] frame = waiting.poll();
        if (frame != null) {
            waitingBytes -= frame.length;
            session.exchange.memory.charge(-frame.length - FRAME_OVERHEAD);
        }
    }

    /** Whether a request that found a service away should wait. In a steady stream only the first few seconds do. */
    synchronized boolean keepsWaiting() {
        if (now - lastUnavailable > Ticker.TICKS_A_SECOND) {
            unavailableSince = now;
        }
        lastUnavailable = now;
        return now - unavailableSince < Limits.ticks(session.exchange.limits().serviceWaitSeconds());
    }

    synchronized void beginCallOut(String what, Batch batch) {
        callOut = new CallOut(what, Thread.currentThread(), batch, now);
    }

    synchronized void endCallOut() {
        if (callOut == null || !callOut.thread.equals(Thread.currentThread())) {
            throw new Abandoned();
        }
        callOut = null;
    }

    void tick() {
        int seconds = session.exchange.limits().handlerSeconds();
        CallOut late = takeOverIfLate(Limits.ticks(seconds));
        if (late != null) {
            LOG.warn("{} took over {} s on a request from {}.", late.what, seconds, session);
            late.batch.giveUp(Faults.timeout(late.what, seconds));
            removeFirst();
            park();
        }
        resume();
    }

    private synchronized @Nullable CallOut takeOverIfLate(int limit) {
        now++;
        CallOut current = callOut;
        if (current == null || now - current.started <= limit) {
            return null;
        }
        callOut = null;
        current.thread.interrupt();
        return current;
    }

    synchronized void discard() {
        discarded = true;
        while (!waiting.isEmpty()) {
            removeFirst();
        }
        if (callOut != null && !callOut.thread.equals(Thread.currentThread())) {
            callOut.thread.interrupt();
        }
    }
}
