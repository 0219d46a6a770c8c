package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.bytes.ByteWriter;
import io.waypost.queued.QueueFrames;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Numbers one client's puts, and keeps each until it is answered, so that it can be sent again. Any thread may call it. */
final class Puts {

    private final SendQueue requests;
    private final Calls calls;
    private final long mostBytes;

    /** Zero would mean none. */
    private final long producer = new SecureRandom().nextLong() | 1;

    /** Held until a put is queued, so that they go out in the order of their numbers. */
    private final ReentrantLock order = new ReentrantLock();

    /** From the oldest that is unanswered on. */
    private final Deque<Pending> recent = new ArrayDeque<>();

    private long sequence;
    private long recentBytes;

    Puts(SendQueue requests, Calls calls, Tuning tuning) {
        this.requests = requests;
        this.calls = calls;
        this.mostBytes = tuning.sendBufferBytes();
    }

    /** {@code rest} writes about that many bytes: everything from the flags on. */
    CompletableFuture<Boolean> put(int size, Consumer<ByteWriter> rest) {
        try {
            order.lockInterruptibly();
        } catch (InterruptedException e) {
            throw Pending.interrupted(e);
        }
        try {
            awaitRoom();
            ByteWriter payload = new ByteWriter(size + 3 * Long.BYTES)
                    .writeLong(producer)
                    .writeLong(sequence + 1)
                    .writeVarint(recent.size());
            rest.accept(payload);
            Pending pending = new Pending(payload);
            CompletableFuture<Boolean> answer = calls.forUser(pending, Boolean.class);
            requests.put(pending);
            sequence++;
            recent.add(pending);
            recentBytes += payload.size();
            return answer;
        } finally {
            order.unlock();
        }
    }

    private void awaitRoom() {
        forgetAnswered();
        while (recent.size() >= QueueFrames.MOST_UNANSWERED || recentBytes >= mostBytes) {
            Pending.await(recent.getFirst().answer.handle((answer, failure) -> true));
            forgetAnswered();
        }
    }

    private void forgetAnswered() {
        while (!recent.isEmpty() && recent.getFirst().answer.isDone()) {
            recentBytes -= requireNonNull(recent.removeFirst().put).size();
        }
    }

    /** Also lets go of the last messages, which may be large. A put that is under way counts. */
    boolean areUnanswered() {
        if (!order.tryLock()) {
            return true;
        }
        try {
            forgetAnswered();
            return !recent.isEmpty();
        } finally {
            order.unlock();
        }
    }
}
