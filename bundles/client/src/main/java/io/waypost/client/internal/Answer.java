package io.waypost.client.internal;

import io.waypost.ErrorCode;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The future that the user gets for a request. What is chained to it must not run on an I/O thread, so another thread
 * completes it: one that is waiting for it anyway, which spares that one a second wake-up, or else a callback thread.
 */
final class Answer<T> extends CompletableFuture<T> {

    private final Class<T> type;
    private final AtomicInteger waiters = new AtomicInteger();

    /** Nothing but waiting threads ever depends on it. */
    private final CompletableFuture<Void> wakeUp = new CompletableFuture<>();

    /** The hub's answer, or the failure. */
    private volatile @Nullable Object outcome;

    private volatile boolean watched;

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    Answer(Pending pending, Class<T> type, Executor callbacks) {
        this.type = type;
        pending.answer.whenComplete((answer, failure) -> {
            // A waiter that gives up meanwhile looks at the outcome after it has counted itself out.
            outcome = failure == null ? answer : failure;
            if (waiters.get() == 0) {
                callbacks.execute(this::settle);
            }
            wakeUp.complete(null);
        });
    }

    private void settle() {
        Object result = outcome;
        if (type.isInstance(result)) {
            complete(type.cast(result));
        } else if (result != null) {
            completeExceptionally(
                    result instanceof Throwable failure
                            ? failure
                            : ErrorCode.PROTOCOL.because("The hub's answer is of the wrong kind."));
        }
    }

    /** Returns false if there is nothing to wait for. The user may also complete or cancel it, which ends the wait too. */
    @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
    private boolean beginWait() {
        settle();
        if (isDone()) {
            return false;
        }
        if (!watched) {
            watched = true;
            handle((answer, failure) -> wakeUp.complete(null));
        }
        waiters.incrementAndGet();
        return true;
    }

    private void endWait() {
        waiters.decrementAndGet();
        settle();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        if (beginWait()) {
            try {
                wakeUp.get();
            } finally {
                endWait();
            }
        }
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (beginWait()) {
            try {
                wakeUp.get(timeout, unit);
            } finally {
                endWait();
            }
        }
        return super.get();
    }

    @Override
    public T join() {
        if (beginWait()) {
            wakeUp.join();
            endWait();
        }
        return super.join();
    }
}
