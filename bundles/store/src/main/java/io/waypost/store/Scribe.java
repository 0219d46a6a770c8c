package io.waypost.store;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.time.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes to a store on a thread of its own. All that gathers during one sync shares the next. Any thread may call it. */
public final class Scribe implements AutoCloseable {

    private final Store store;
    private final ExecutorService thread;

    private Changes gathered = new Changes();
    private @Nullable CompletableFuture<Boolean> next;
    private boolean closed;

    public Scribe(Store store, String job) {
        this.store = store;
        this.thread = Threads.bounded(job, 1);
    }

    /**
     * Adds changes after all earlier ones, and never blocks. The future is the same for all that are written together, and
     * completes on the scribe's thread once they are synced.
     */
    public synchronized CompletableFuture<Boolean> write(Consumer<Changes> change) {
        if (closed) {
            return CompletableFuture.failedFuture(ErrorCode.UNAVAILABLE.because("The hub's store is stopping."));
        }
        change.accept(gathered);
        if (next == null) {
            next = new CompletableFuture<>();
            thread.execute(this::commit);
        }
        return next;
    }

    private void commit() {
        Changes changes;
        CompletableFuture<Boolean> written;
        synchronized (this) {
            changes = gathered;
            written = requireNonNull(next);
            gathered = new Changes();
            next = null;
        }
        try {
            changes.sync();
            store.write(changes);
            written.complete(true);
        } catch (RuntimeException e) {
            written.completeExceptionally(ErrorCode.FAILED.because("The hub could not store it. " + e.getMessage(), e));
        }
    }

    /** Writes what has gathered first. */
    @Override
    public void close() {
        CompletableFuture<Boolean> last;
        synchronized (this) {
            last = write(none -> {});
            closed = true;
        }
        last.exceptionally(failure -> false).join();
        Threads.stop(thread);
    }
}
