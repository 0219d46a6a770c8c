package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.time.Ticker;
import io.waypost.transport.Connection;
import io.waypost.wire.Frames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The requests that no connection has taken yet, in order, encoded into batches of whole frames. It outlasts connections,
 * so what is sent during an outage goes out after it. Any thread may call it.
 */
final class SendQueue {

    /** Frames that are released together. */
    static final class Batch {

        final ByteWriter bytes;
        final List<Pending> pendings = new ArrayList<>(0);

        /** Where the last frame that wants no answer ends, or 0. */
        int unconfirmedEnd;

        Batch(ByteWriter bytes) {
            this.bytes = bytes;
        }
    }

    private static final int BATCH_BYTES = 64 * 1024;

    /** While there is a connection, a longer queue would only add delay and leave the cache. */
    private static final int CONNECTED_BYTES = 512 * 1024;

    private static final int SPARES = CONNECTED_BYTES / BATCH_BYTES + 4;

    /** Enough for a frame's length, type, id and the lengths in a message. */
    private static final int FRAME_OVERHEAD = 32;

    private final Tuning tuning;
    private final Deque<Batch> waiting = new ArrayDeque<>();
    private final Deque<ByteWriter> spares = new ArrayDeque<>();
    private @Nullable Connection connection;
    private @Nullable WaypostException closedBy;
    private @Nullable Runnable wake;
    private long releasedBatches;
    private long queuedBytes;
    private boolean signalled;
    private int blocked;
    private int lastId;
    private long now;
    private long downSince;

    SendQueue(Tuning tuning) {
        this.tuning = tuning;
    }

    /** Waits for room, and queues a request: {@code head}, and a message whose body is followed by more. */
    void send(int type, byte[] head, Message message, byte[] moreBody, @Nullable Pending pending) {
        Connection idle;
        synchronized (this) {
            if (closedBy != null || queuedBytes >= room()) {
                awaitRoom();
            }
            Batch batch = lastWithRoom(head.length + message.size() + moreBody.length + FRAME_OVERHEAD);
            int start = begin(batch, type, pending);
            message.writeTo(batch.bytes.write(head));
            batch.bytes.write(moreBody);
            idle = end(batch, start, pending);
        }
        flush(idle);
    }

    /** Waits for room, and queues a put. */
    void put(Pending pending) {
        Connection idle;
        synchronized (this) {
            if (closedBy != null || queuedBytes >= room()) {
                awaitRoom();
            }
            idle = append(pending);
        }
        flush(idle);
    }

    private @Nullable Connection append(Pending pending) {
        ByteWriter payload = requireNonNull(pending.put);
        Batch batch = lastWithRoom(payload.size() + FRAME_OVERHEAD);
        int start = begin(batch, Frames.PUT, pending);
        batch.bytes.write(payload.array(), 0, payload.size());
        return end(batch, start, pending);
    }

    /** Queues the puts that a lost connection left unanswered, ahead of all that was sent after them. */
    synchronized void putAgain(List<Pending> puts) {
        List<Batch> later = List.copyOf(waiting);
        waiting.clear();
        puts.forEach(this::append);
        waiting.addAll(later);
    }

    /** Queues a request without waiting for room; an urgent one goes before all others. */
    Pending request(int type, ByteWriter payload, boolean urgent) {
        Pending pending = new Pending();
        Connection idle;
        synchronized (this) {
            checkOpen();
            if (urgent) {
                waiting.addFirst(new Batch(new ByteWriter(payload.size() + FRAME_OVERHEAD)));
            }
            Batch batch = urgent ? waiting.getFirst() : lastWithRoom(payload.size() + FRAME_OVERHEAD);
            int start = begin(batch, type, pending);
            batch.bytes.write(payload.array(), 0, payload.size());
            idle = end(batch, start, pending);
        }
        flush(idle);
        return pending;
    }

    private static void flush(@Nullable Connection idle) {
        if (idle != null) {
            idle.flush();
        }
    }

    private Batch lastWithRoom(int size) {
        Batch last = waiting.peekLast();
        if (last == null || last.bytes.size() + size > BATCH_BYTES) {
            ByteWriter spare = size > BATCH_BYTES ? null : spares.pollLast();
            last = new Batch(spare == null ? new ByteWriter(size) : spare.clear());
            waiting.addLast(last);
        }
        return last;
    }

    private int begin(Batch batch, int type, @Nullable Pending pending) {
        int start = Frames.begin(batch.bytes, type);
        if (pending != null) {
            lastId = lastId % (Settlements.ID - 1) + 1;
            pending.id = lastId;
            pending.made = now;
            pending.start = start;
        }
        batch.bytes.writeVarint(pending == null ? Frames.UNCONFIRMED : pending.id);
        return start;
    }

    /** Returns the connection if it has to be told that there is something to send. */
    private @Nullable Connection end(Batch batch, int start, @Nullable Pending pending) {
        Frames.end(batch.bytes, start);
        queuedBytes += Frames.LENGTH_BYTES + batch.bytes.size() - start;
        if (pending == null) {
            // Whoever waits for an answer that is lost hears of it from the hub.
            if (batch.bytes.array()[start] != Frames.ANSWER) {
                batch.unconfirmedEnd = batch.bytes.size();
            }
        } else {
            pending.end = batch.bytes.size();
            batch.pendings.add(pending);
        }
        if (wake != null) {
            downSince = now;
            wake.run();
            wake = null;
        }
        boolean told = signalled;
        signalled = true;
        return told ? null : connection;
    }

    private int room() {
        return connection == null ? tuning.sendBufferBytes() : CONNECTED_BYTES;
    }

    /** With a connection there is no time-out: the hub either lets a slow subscriber catch up or sheds it. */
    private void awaitRoom() {
        long since = now;
        blocked++;
        try {
            while (closedBy == null && queuedBytes >= room()) {
                if (isOverdue(since)) {
                    throw ErrorCode.TIMEOUT.because(
                            "The hub is still away and the send buffer is full, so the message was not sent.");
                }
                wait();
            }
            checkOpen();
        } catch (InterruptedException e) {
            throw Pending.interrupted(e);
        } finally {
            blocked--;
        }
    }

    private boolean isOverdue(long since) {
        return connection == null && now - Math.max(since, downSince) > Ticker.ticks(tuning.timeout());
    }

    private void checkOpen() {
        if (closedBy != null) {
            throw closedBy.again();
        }
    }

    /** Takes the next batch for that connection, unless another has taken its place. */
    synchronized @Nullable Batch release(Connection taker) {
        if (!taker.equals(connection)) {
            return null;
        }
        Batch batch = waiting.pollFirst();
        if (batch == null) {
            signalled = false;
            return null;
        }
        queuedBytes -= batch.bytes.size();
        releasedBatches++;
        if (blocked > 0 && queuedBytes <= CONNECTED_BYTES / 2) {
            notifyAll();
        }
        return batch;
    }

    synchronized void recycle(ByteWriter sent) {
        if (spares.size() < SPARES && sent.array().length <= 2 * BATCH_BYTES) {
            spares.addLast(sent);
        }
    }

    /** Gives the queue a connection, or takes it away. */
    void use(@Nullable Connection next) {
        synchronized (this) {
            connection = next;
            downSince = now;
            notifyAll();
        }
        flush(next);
    }

    synchronized long releasedBatches() {
        return releasedBatches;
    }

    /**
     * Lets go of the connection, unless anything has been queued since so many batches were released. The next request then
     * runs {@code onRequest}, under the lock.
     */
    synchronized boolean park(long released, Runnable onRequest) {
        boolean idle = waiting.isEmpty() && released == releasedBatches;
        if (idle) {
            connection = null;
            wake = onRequest;
        }
        return idle;
    }

    synchronized boolean holdsPublications() {
        return waiting.stream().anyMatch(batch -> batch.unconfirmedEnd > 0);
    }

    /** Whether the hub has been away for longer than anyone should wait. */
    synchronized boolean hasGivenUp() {
        return isOverdue(0);
    }

    synchronized boolean isEmpty() {
        return waiting.isEmpty();
    }

    void tick() {
        List<Pending> overdue = new ArrayList<>();
        List<Pending> late = new ArrayList<>();
        synchronized (this) {
            now++;
            if (connection == null) {
                notifyAll();
            }
            long nanoTime = System.nanoTime();
            for (Batch batch : waiting) {
                batch.pendings.removeIf(pending -> pending.hasTimeout()
                        ? pending.isLate(nanoTime) && withdraw(batch, pending) && late.add(pending)
                        : isOverdue(pending.made)
                                && (staysQueued(batch, pending) || withdraw(batch, pending))
                                && overdue.add(pending));
            }
        }
        late.forEach(pending -> pending.timeOut(" The request was never sent."));
        overdue.forEach(Pending::giveUp);
    }

    /** A consumer is asked for anew, and the old request would then replace the new. */
    private static boolean staysQueued(Batch batch, Pending pending) {
        return pending.put == null && batch.bytes.array()[pending.start] != Frames.CONSUME;
    }

    /** A request that its sender has given up becomes a PING, so that it does not take effect long after. */
    private static boolean withdraw(Batch batch, Pending pending) {
        batch.bytes.array()[pending.start] = Frames.PING;
        return true;
    }

    /** Returns whether it dropped a publication that has no future to say so. */
    boolean close(WaypostException reason) {
        List<Pending> dropped;
        boolean unconfirmed;
        synchronized (this) {
            unconfirmed = holdsPublications();
            closedBy = reason;
            connection = null;
            dropped = waiting.stream().flatMap(batch -> batch.pendings.stream()).toList();
            waiting.clear();
            notifyAll();
        }
        dropped.forEach(pending -> pending.answer.completeExceptionally(reason));
        return unconfirmed;
    }
}
