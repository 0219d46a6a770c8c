package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.message.MessageLimits;
import io.waypost.queued.QueueFrames;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Stores things in batches, one after another, so that those which are confirmed are always the first so many. For one
 * thread.
 */
final class Batcher<T> {

    private static final int BATCH_BYTES = 512 * 1024;

    private final Function<List<T>, CompletableFuture<Boolean>> destination;
    private final int mostBytes;
    private final List<T> waiting = new ArrayList<>();
    private long bytes;
    private long confirmed;
    private long repeated;

    Batcher(MessageLimits limits, Function<List<T>, CompletableFuture<Boolean>> destination) {
        this.destination = destination;
        this.mostBytes = Math.min(BATCH_BYTES, limits.bytes());
    }

    long confirmed() {
        return confirmed;
    }

    /** How many of the confirmed had been stored before, by their keys. */
    long repeated() {
        return repeated;
    }

    void add(T item, int size) {
        if (bytes + size > mostBytes || waiting.size() == QueueFrames.MOST_IN_A_BATCH) {
            flush();
        }
        waiting.add(item);
        bytes += size;
    }

    void flush() {
        List<T> batch = List.copyOf(waiting);
        waiting.clear();
        bytes = 0;
        if (!batch.isEmpty()) {
            store(batch);
        }
    }

    /** A queue that has no room for all may have room for some. */
    private void store(List<T> batch) {
        try {
            repeated += Terminal.await(destination.apply(batch)) ? 0 : batch.size();
            confirmed += batch.size();
        } catch (WaypostException e) {
            if ((e.code() != ErrorCode.FULL && e.code() != ErrorCode.LIMIT) || batch.size() == 1) {
                throw e;
            }
            store(batch.subList(0, batch.size() / 2));
            store(batch.subList(batch.size() / 2, batch.size()));
        }
    }
}
