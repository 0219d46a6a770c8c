package io.waypost.queue.internal.engine;

import static java.util.Objects.requireNonNull;

import io.waypost.WaypostException;
import io.waypost.dispatcher.Deferred;
import io.waypost.dispatcher.Outlet;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Work for the {@link Engine}, whose outcome is kept back until the store has it. */
abstract class Task {

    private @Nullable WaypostException refusal;

    boolean needsOwnRound() {
        return false;
    }

    abstract void run(Queues queues);

    /** The first reason stands. */
    void refuse(WaypostException reason) {
        refusal = Objects.requireNonNullElse(refusal, reason);
    }

    /** Returns what has to be flushed, if anything. */
    @Nullable
    Outlet answer() {
        return answer(refusal);
    }

    abstract @Nullable Outlet answer(@Nullable WaypostException reason);

    /** For a client's request. */
    static final class Answering extends Task {

        private final Deferred request;
        private final ToIntFunction<Queues> work;
        private int count;

        Answering(Deferred request, ToIntFunction<Queues> work) {
            this.request = request;
            this.work = work;
        }

        @Override
        void run(Queues queues) {
            count = work.applyAsInt(queues);
        }

        @Override
        Outlet answer(@Nullable WaypostException reason) {
            if (reason == null) {
                request.confirm(count);
            } else {
                request.refuse(reason);
            }
            return request.outlet();
        }
    }

    /** For a caller in the hub. */
    static final class Calling<T> extends Task {

        final CompletableFuture<T> future = new CompletableFuture<>();

        private final Function<Queues, T> work;
        private final boolean alone;
        private @Nullable T result;

        Calling(Function<Queues, T> work, boolean alone) {
            this.work = work;
            this.alone = alone;
        }

        @Override
        boolean needsOwnRound() {
            return alone;
        }

        @Override
        void run(Queues queues) {
            result = work.apply(queues);
        }

        @Override
        @Nullable
        Outlet answer(@Nullable WaypostException reason) {
            if (reason == null) {
                future.complete(requireNonNull(result));
            } else {
                future.completeExceptionally(reason);
            }
            return null;
        }
    }
}
