package io.waypost.client.internal;

import io.waypost.bytes.ByteWriter;
import io.waypost.transport.Connection;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one connection has taken on: the bytes on their way to the socket, the hub's credit for more, and the requests
 * that await an answer. Any thread may call it.
 */
final class Outgoing {

    private static final int BYTES_A_WRITE = 256 * 1024;

    private record Piece(ByteBuffer bytes, @Nullable ByteWriter owner) {}

    private final SendQueue queue;
    private final Settlements settlements;
    private final Connection connection;
    private final Deque<Piece> pieces = new ArrayDeque<>();
    private final Map<Integer, Pending> unanswered = new HashMap<>();
    private long unsentBytes;
    private long releasedBytes;
    private long credit;
    private long handledBytes;
    private long unconfirmedEnd;
    private boolean ended;

    Outgoing(SendQueue queue, Settlements settlements, Connection connection) {
        this.settlements = settlements;
        this.queue = queue;
        this.connection = connection;
    }

    /** Adds a frame that needs no credit. */
    synchronized void add(byte[] frame) {
        pieces.add(new Piece(ByteBuffer.wrap(frame), null));
        unsentBytes += frame.length;
    }

    synchronized int views(ByteBuffer[] views) {
        boolean more = !ended;
        takeSettlements();
        while (more && releasedBytes < credit && unsentBytes < BYTES_A_WRITE && pieces.size() < views.length) {
            more = takeBatch();
        }
        int count = 0;
        int room = BYTES_A_WRITE;
        for (Piece piece : pieces) {
            if (count == views.length || room == 0) {
                break;
            }
            int length = Math.min(room, piece.bytes.remaining());
            views[count++] = ByteBuffer.wrap(piece.bytes.array(), piece.bytes.position(), length);
            room -= length;
        }
        return count;
    }

    private void takeSettlements() {
        byte[] frames = settlements.take(connection);
        if (frames != null) {
            add(frames);
        }
    }

    private boolean takeBatch() {
        SendQueue.Batch batch = queue.release(connection);
        if (batch == null) {
            return false;
        }
        // What was settled before a request was made must reach the hub before it.
        takeSettlements();
        for (Pending pending : batch.pendings) {
            pending.sent = true;
            pending.end += releasedBytes;
            unanswered.put(pending.id, pending);
        }
        if (batch.unconfirmedEnd > 0) {
            unconfirmedEnd = releasedBytes + batch.unconfirmedEnd;
        }
        pieces.add(new Piece(ByteBuffer.wrap(batch.bytes.array(), 0, batch.bytes.size()), batch.bytes));
        releasedBytes += batch.bytes.size();
        unsentBytes += batch.bytes.size();
        return true;
    }

    /** Returns whether all is sent. */
    synchronized boolean sent(int length) {
        unsentBytes -= length;
        int left = length;
        while (left > 0) {
            Piece first = pieces.getFirst();
            int step = Math.min(left, first.bytes.remaining());
            left -= step;
            if (!first.bytes.position(first.bytes.position() + step).hasRemaining()) {
                pieces.removeFirst();
                if (first.owner != null) {
                    queue.recycle(first.owner);
                }
            }
        }
        return unsentBytes == 0;
    }

    synchronized void allow(long limit) {
        credit = Math.max(credit, limit);
    }

    synchronized void handled(long bytes) {
        handledBytes = Math.max(handledBytes, bytes);
    }

    /** Returns null for a request that has been given up. */
    synchronized @Nullable Pending answered(int id) {
        Pending pending = unanswered.remove(id);
        if (pending != null) {
            handled(pending.end);
        }
        return pending;
    }

    /** The hub times requests out as well, but may be frozen or not have reached them yet. */
    void expire() {
        List<Pending> late = new ArrayList<>();
        synchronized (this) {
            long nanoTime = System.nanoTime();
            unanswered.values().removeIf(pending -> pending.isLate(nanoTime) && late.add(pending));
        }
        late.forEach(pending -> pending.timeOut(""));
    }

    /** Takes nothing more, and returns the requests that will now never be answered, in order. */
    synchronized List<Pending> end() {
        ended = true;
        List<Pending> left = unanswered.values().stream()
                .sorted(Comparator.comparingLong(pending -> pending.end))
                .toList();
        unanswered.clear();
        return left;
    }

    synchronized boolean awaitsAnswer() {
        return !unanswered.isEmpty();
    }

    /** Whether any request has gone out that the hub is not known to have handled. */
    synchronized boolean isBusy() {
        return releasedBytes > handledBytes;
    }

    /** Whether a publication has gone out that the hub is not known to have handled. */
    synchronized boolean isInDoubt() {
        return unconfirmedEnd > handledBytes;
    }
}
