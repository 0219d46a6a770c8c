package io.waypost.dispatcher.internal.flow;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The hub-wide budget for outboxes, waiting requests and partial frames, and the pool of outbox chunks. It is charged by
 * the chunk and not by the message. Any thread may call it.
 */
public final class Memory {

    /** How much room an outbox has left. */
    public enum Level {
        ROOM,
        /** Its senders get no more credit. */
        FULL,
        /** Even what its senders have credit for must wait. */
        BRIMMING
    }

    /** An outbox starts with a small chunk, so that one short message to many receivers takes little. */
    static final int SMALL_CHUNK = 2 * 1024;

    static final int LARGE_CHUNK = 32 * 1024;

    private static final int LINK_OVERHEAD = 200;

    /** Frames up to this size do not queue behind large ones. */
    private static final int MODEST_FRAME = 1 << 20;

    private final AtomicLong used = new AtomicLong();
    private final Deque<Chunk> small = new ArrayDeque<>();
    private final Deque<Chunk> large = new ArrayDeque<>();
    private volatile long budget = Long.MAX_VALUE / 4;
    private volatile long outboxLimit = Long.MAX_VALUE / 4;
    private final AtomicInteger outboxes = new AtomicInteger();
    private volatile boolean refusedThisTick;
    private volatile boolean contended;
    private long reserved;

    public void configure(long budgetBytes, long outboxBytes) {
        budget = budgetBytes;
        outboxLimit = outboxBytes;
    }

    public long used() {
        return used.get();
    }

    public long budget() {
        return budget;
    }

    public boolean isExhausted() {
        return used.get() >= budget;
    }

    public void charge(long bytes) {
        used.addAndGet(bytes);
    }

    /** Keeps count of the outboxes among which the budget is shared. */
    public void share(int more) {
        outboxes.addAndGet(more);
    }

    /** The last quarter of each limit is room for what senders already have credit for. */
    private static long mostOf(long limit) {
        return limit - limit / 4;
    }

    public Level levelOf(long outboxBytes) {
        if (outboxBytes == 0) {
            return Level.ROOM;
        }
        long hubBytes = outboxBytes >= budget / 2 / Math.max(1, outboxes.get()) ? used.get() : 0;
        if (outboxBytes >= outboxLimit || hubBytes >= budget) {
            return Level.BRIMMING;
        }
        return outboxBytes >= mostOf(outboxLimit) || hubBytes >= mostOf(budget) ? Level.FULL : Level.ROOM;
    }

    /** Sets aside room for a whole frame before it is read, so that half-read frames never wait for each other. */
    public synchronized boolean reserve(int frameBytes) {
        boolean fits = used.get() < mostOf(budget) || used.get() + frameBytes <= budget;
        if (!fits || (frameBytes > MODEST_FRAME && reserved > 0 && reserved + frameBytes > budget / 2)) {
            refusedThisTick = true;
            return false;
        }
        reserved += frameBytes;
        charge(frameBytes);
        return true;
    }

    /** Whether a frame is waiting for room. */
    public boolean isContended() {
        return contended;
    }

    public synchronized void unreserve(int frameBytes) {
        reserved -= frameBytes;
        charge(-frameBytes);
    }

    /** Sizes other than the two usual ones are for the header before a link, and pay for that link's objects too. */
    Chunk borrow(int size) {
        Deque<Chunk> pool = poolOf(size);
        charge(pool == null ? size + LINK_OVERHEAD : size);
        Chunk chunk = null;
        if (pool != null) {
            synchronized (pool) {
                chunk = pool.pollLast();
            }
        }
        return chunk == null ? new Chunk(new byte[size], null) : chunk;
    }

    void giveBack(Chunk chunk) {
        int size = chunk.bytes.length;
        Deque<Chunk> pool = poolOf(size);
        charge(pool == null ? -size - LINK_OVERHEAD : -size);
        if (pool != null) {
            chunk.reset();
            synchronized (pool) {
                pool.addLast(chunk);
            }
        }
    }

    private @Nullable Deque<Chunk> poolOf(int size) {
        return switch (size) {
            case SMALL_CHUNK -> small;
            case LARGE_CHUNK -> large;
            default -> null;
        };
    }

    /** Lets the pools shrink by their coldest chunks. */
    public void tick() {
        contended = refusedThisTick;
        refusedThisTick = false;
        shrink(small);
        shrink(large);
    }

    private static void shrink(Deque<Chunk> pool) {
        synchronized (pool) {
            for (int i = pool.size() / 64; i > 0; i--) {
                pool.removeFirst();
            }
        }
    }
}
