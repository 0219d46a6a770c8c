package io.waypost.dispatcher.internal.extension;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the failures of other people's code to the request that met them. */
public final class Faults {

    private static final Logger LOG = LoggerFactory.getLogger(Faults.class);

    private Faults() {}

    /** Returns a future that fails if the code throws, or comes up with null in either place. */
    static <T> CompletableFuture<T> guard(Callable<CompletableFuture<T>> code) {
        try {
            return code.call().thenApply(result -> requireNonNull(result, "The future's result is null."));
        } catch (Exception | Error e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Such code may refuse in its own words, but cannot pass for a broken protocol or show its insides. */
    public static WaypostException refusalFor(String what, Object client, Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null && (failure instanceof CompletionException || failure instanceof ExecutionException)) {
            return refusalFor(what, client, cause);
        }
        if (failure instanceof WaypostException refusal && refusal.code() != ErrorCode.PROTOCOL) {
            return refusal;
        }
        LOG.warn("{} failed on a request from {}.", what, client, failure);
        return ErrorCode.FAILED.because("%s failed. The hub's log has the cause.".formatted(what));
    }

    public static WaypostException timeout(String what, long seconds) {
        return ErrorCode.TIMEOUT.because("%s took more than %d s (handlerSeconds).".formatted(what, seconds));
    }
}
