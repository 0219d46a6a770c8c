package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Gap;
import io.waypost.client.QueueConsumer;
import io.waypost.queued.QueueFrames;
import io.waypost.time.Ticker;
import io.waypost.wire.Frames;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A consumer that the hub is asked for again whenever it forgets. Any thread may call it. */
final class ClientConsumer extends Standing implements QueueConsumer {

    /** How long a listener gets to finish its message. */
    static final long PATIENCE_NANOS = Duration.ofSeconds(5).toNanos();

    /** How long the job of a single take may still be acknowledged after its lease has ended. */
    private static final int LATE_ACK_TICKS = Ticker.ticks(Duration.ofMinutes(5));

    /** Completes with why it has ended. */
    final CompletableFuture<WaypostException> end = new CompletableFuture<>();

    final Leases leases;
    final JobReader reader;

    private final ClientQueues client;
    private final Wish wish;
    private volatile @Nullable Pending lastAsked;
    private int spentTicks;

    ClientConsumer(ClientQueues client, Wish wish, JobReader reader) {
        super(client.standings.newQueue(reader));
        this.client = client;
        this.wish = wish;
        this.reader = reader;
        this.leases =
                new Leases(queue.id, wish, client.settlements, wish.is(Wish.Manner.SINGLE) ? this::cancel : () -> {});
        reader.use(leases);
    }

    /** Blocks until the hub has it, and returns whether a message is on its way. */
    boolean open() {
        client.standings.add(this);
        try {
            client.standings.establish(List.of(this), () -> ask(false));
        } catch (WaypostException e) {
            client.standings.tellHub(() -> {
                detach(Standings.mayHaveArrived(e));
                return List.of();
            });
            throw e;
        }
        return requireNonNull(lastAsked)
                .answer
                .handle((count, failure) -> count instanceof Integer sent && sent > 0)
                .getNow(false);
    }

    private Pending ask(boolean urgent) {
        int flags =
                (wish.mailbox() ? QueueFrames.MAILBOX : 0) | (wish.is(Wish.Manner.ORDERED) ? QueueFrames.ORDERED : 0);
        ByteWriter request = new ByteWriter()
                .writeVarint(queue.id)
                .writeByte(flags)
                .writeText(wish.name())
                .writeText(wish.groupOrDefault())
                .writeText(wish.filterText())
                .writeLong(wish.leaseMillis());
        leases.restart(request);
        Pending asked = client.requests.request(Frames.CONSUME, request, urgent);
        lastAsked = asked;
        return asked;
    }

    @Override
    Pending askAgain() {
        return ask(true);
    }

    @Override
    void lost() {
        leases.forget();
    }

    @Override
    void forgotten() {
        reader.stop();
        leases.forget();
        client.forget(this);
        end.complete(ClientHub.closedFailure());
    }

    void tick() {
        if (wish.is(Wish.Manner.KEEP_ALIVE)) {
            leases.keepAlive();
        }
        if (wish.is(Wish.Manner.SINGLE) && leases.isSpent() && ++spentTicks > LATE_ACK_TICKS) {
            cancel();
        }
    }

    /** For when the hub has ended it for good. */
    void ended(ErrorCode code, String reason) {
        end.complete(code.because(reason));
        synchronized (client.standings) {
            detach(false);
        }
        queue.report(new Gap(code, reason, OptionalLong.empty(), true));
    }

    private List<Pending> detach(boolean tellHub) {
        if (closed) {
            return List.of();
        }
        client.standings.forget(this);
        return tellHub
                ? List.of(client.requests.request(Frames.CANCEL, new ByteWriter().writeVarint(queue.id), false))
                : List.of();
    }

    /** Ends it without waiting for the hub. */
    void cancel() {
        client.standings.tellHub(() -> {
            detach(true);
            return List.of();
        });
    }

    @Override
    public void close() {
        reader.finish(System.nanoTime() + PATIENCE_NANOS, () -> client.standings.tellHub(() -> detach(true)));
    }

    @Override
    public void remove() {
        if (wish.mailbox()) {
            throw ErrorCode.INVALID.because("A mailbox has no group to remove. Close its consumer.");
        }
        reader.finish(System.nanoTime() + PATIENCE_NANOS, () -> {
            client.standings.tellHub(() -> detach(true));
            client.queue(wish.name()).deleteGroup(wish.groupOrDefault());
        });
    }
}
