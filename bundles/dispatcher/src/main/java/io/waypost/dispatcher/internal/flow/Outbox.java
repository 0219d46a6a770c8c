package io.waypost.dispatcher.internal.flow;

import io.waypost.bytes.ByteWriter;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The encoded frames that wait for one connection. It never drops any: its senders are slowed instead. Any thread may
 * add, while the transport drains.
 */
public final class Outbox {

    /** What became of a delivery. */
    public enum Added {
        NOT,
        /** It is the first of its round here, so the caller has to flush this outbox later. */
        FIRST,
        AGAIN
    }

    private static final int BYTES_A_WRITE = 256 * 1024;

    private final Memory memory;
    private @Nullable Chunk head;
    private @Nullable Chunk tail;
    private volatile long weight;
    private volatile @Nullable Outbox answers;
    private long lastRound;
    private long deliveries;
    private long sentBytes;
    private boolean sealed;

    public Outbox(Memory memory) {
        this.memory = memory;
    }

    /** From now on, all but deliveries go to the outbox that this returns, which counts towards this one's weight. */
    public Outbox separateAnswers() {
        Outbox separate = new Outbox(memory);
        answers = separate;
        return separate;
    }

    public synchronized void add(byte[] frame, int length) {
        Outbox separate = answers;
        if (!sealed && separate != null) {
            separate.add(frame, length);
        } else if (!sealed) {
            copy(frame, 0, length);
        }
    }

    /** They may hold stamps, so the next delivery brings its own. */
    public synchronized void add(ByteWriter frames, int messages) {
        if (!sealed) {
            copy(frames.array(), 0, frames.size());
        }
        lastRound = 0;
        deliveries += messages;
    }

    /** Adds one frame that is in two parts. */
    public synchronized void add(ByteWriter head, byte[] rest, int from, int to) {
        if (!sealed) {
            copy(head.array(), 0, head.size());
            copy(rest, from, to);
            deliveries++;
        }
    }

    /** Adds a frame after which nothing more is taken. */
    public synchronized void addLast(byte[] frame) {
        add(frame, frame.length);
        sealed = true;
    }

    /**
     * Adds a delivery, after its stamp unless the previous one was of the same round.
     *
     * @param round stands for one sender at one moment
     * @param shared the payload, if it is to be linked and not copied
     */
    public synchronized Added deliver(
            long round, byte[] stamp, ByteWriter header, byte[] bytes, int from, int to, @Nullable SharedBytes shared) {
        if (sealed) {
            return Added.NOT;
        }
        boolean first = round != lastRound;
        if (first) {
            lastRound = round;
            copy(stamp, 0, stamp.length);
        }
        if (shared != null && (tail == null || tail.room() < header.size())) {
            append(memory.borrow(header.size()));
        }
        if (shared == null && tail != null && tail.room() >= header.size() + (to - from)) {
            tail.append(header, bytes, from, to);
        } else if (shared == null) {
            copy(header.array(), 0, header.size());
            copy(bytes, from, to);
        } else {
            copy(header.array(), 0, header.size());
            shared.retain();
            Chunk link = append(new Chunk(shared.bytes, shared));
            link.start = shared.from;
            link.end = shared.to;
        }
        deliveries++;
        return first ? Added.FIRST : Added.AGAIN;
    }

    private void copy(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            Chunk chunk = tail;
            if (chunk == null || chunk.room() == 0) {
                boolean starting = chunk == null || chunk.shared != null;
                chunk = append(memory.borrow(starting ? Memory.SMALL_CHUNK : Memory.LARGE_CHUNK));
            }
            int length = Math.min(to - at, chunk.room());
            chunk.append(bytes, at, length);
            at += length;
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock, and read without it.
    private Chunk append(Chunk chunk) {
        if (tail == null) {
            head = chunk;
        } else {
            tail.next = chunk;
        }
        tail = chunk;
        weight += chunk.bytes.length;
        return chunk;
    }

    public synchronized int outgoing(ByteBuffer[] views) {
        int count = 0;
        int room = BYTES_A_WRITE;
        for (Chunk chunk = head; chunk != null && count < views.length && room > 0; chunk = chunk.next) {
            int length = Math.min(room, chunk.end - chunk.start);
            views[count++] = chunk.view.limit(chunk.start + length).position(chunk.start);
            room -= length;
        }
        return count;
    }

    public synchronized void sent(int length) {
        sentBytes += length;
        int left = length;
        while (head != null && left >= head.end - head.start) {
            left -= head.end - head.start;
            remove(head);
        }
        if (head != null) {
            head.start += left;
        }
    }

    /** Gives back all memory, once the transport has finished with it. */
    public synchronized void discard() {
        sealed = true;
        Optional.ofNullable(answers).ifPresent(Outbox::discard);
        while (head != null) {
            remove(head);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock, and read without it.
    private void remove(Chunk first) {
        head = first.next;
        if (head == null) {
            tail = null;
        }
        weight -= first.bytes.length;
        if (first.shared == null) {
            memory.giveBack(first);
        } else {
            first.shared.release();
        }
    }

    /** The memory that it holds. */
    public long weight() {
        Outbox separate = answers;
        return separate == null ? weight : weight + separate.weight;
    }

    public Memory.Level level() {
        return memory.levelOf(weight());
    }

    public synchronized long deliveries() {
        return deliveries;
    }

    public synchronized long sentBytes() {
        return sentBytes;
    }
}
