package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** A request that wants an answer: a count for CONFIRM, a message for REPLY. It is completed on an I/O thread. */
final class Pending {

    final CompletableFuture<Object> answer = new CompletableFuture<>();
    int id;

    /** Where its frame ends: in its batch until that is released, and then in the link's requests. */
    long end;

    /** The client's tick when it was made. */
    long made;

    /** Waits, and rethrows a failure with the caller's stack. */
    static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw again(WaypostException.from(e, ErrorCode.FAILED));
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** The same failure, with the stack of the caller who now meets it. */
    static WaypostException again(WaypostException failure) {
        return failure.code().because(failure.getMessage(), failure);
    }

    static WaypostException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return ErrorCode.CLOSED.because("The thread was interrupted while it waited for the hub.", cause);
    }
}
