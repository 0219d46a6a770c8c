package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.text.Printable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A request that wants an answer: a count for CONFIRM, a message for REPLY or RESPONSE. It is completed on an I/O thread. */
final class Pending {

    final CompletableFuture<Object> answer = new CompletableFuture<>();
    int id;

    /** Where its frame ends: in its batch until that is released, and then in the link's requests. */
    long end;

    /** The client's tick when it was made. */
    long made;

    /** Where its frame's type is, while it is in a batch. */
    int start;

    /** For a put, its frame after the id, to send again if the connection is lost. Its answer is whether it was stored. */
    final @Nullable ByteWriter put;

    /** Whether a connection has taken it. */
    boolean sent;

    private final @Nullable String peer;
    private final int timeoutMillis;
    private final long deadline;

    Pending() {
        this(null);
    }

    Pending(@Nullable ByteWriter put) {
        this.put = put;
        this.peer = null;
        this.timeoutMillis = 0;
        this.deadline = 0;
    }

    /** For a request to a peer, which has a time-out of its own. */
    Pending(String peer, int timeoutMillis) {
        this.put = null;
        this.peer = peer;
        this.timeoutMillis = timeoutMillis;
        this.deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    }

    void complete(Object result) {
        answer.complete(put != null && result instanceof Integer count ? (Object) (count > 0) : result);
    }

    /** For when the hub has been away for too long. */
    void giveUp() {
        String outcome = put == null
                ? "What was sent stays queued until it is back or the client closes."
                : sent
                        ? "The message had been sent, and may or may not have been stored."
                        : "The message was never sent.";
        answer.completeExceptionally(ErrorCode.TIMEOUT.because("The hub is still away. " + outcome));
    }

    boolean hasTimeout() {
        return peer != null;
    }

    boolean isLate(long nanoTime) {
        return hasTimeout() && nanoTime - deadline >= 0;
    }

    void timeOut(String outcome) {
        answer.completeExceptionally(ErrorCode.TIMEOUT.because("%s did not answer within %d ms.%s"
                .formatted(Printable.quote(requireNonNull(peer)), timeoutMillis, outcome)));
    }

    /** Waits, and rethrows a failure with the caller's stack. */
    static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw WaypostException.from(e, ErrorCode.FAILED).again();
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    static WaypostException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return ErrorCode.CLOSED.because("The thread was interrupted while it waited for the hub.", cause);
    }
}
