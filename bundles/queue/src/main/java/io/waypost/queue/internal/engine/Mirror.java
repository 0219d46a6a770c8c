package io.waypost.queue.internal.engine;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.queue.Loan;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.QueueFrames;
import io.waypost.time.Ticker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What this hub has borrowed of one group of an external queue. It is the one group of a nameless queue in memory, so its
 * consumers have the same leases, retries and order as any. Only the outcome of each message goes back to the provider.
 */
final class Mirror extends Group {

    /** With no consumer here, messages go back after so long, for those of other hubs. */
    private static final int HOLDING_TICKS = 2 * Ticker.TICKS_A_SECOND;

    /** A loan that keeps nothing from them stays for longer, since it takes time to start. */
    private static final int LINGERING_TICKS = 60 * Ticker.TICKS_A_SECOND;

    private static final long MOST_BYTES = 8 << 20;

    final boolean ordered;

    private final Map<Long, Loan.Lent> borrowed = new HashMap<>();
    private @Nullable Loan loan;
    private int idleTicks;

    Mirror(StoredQueue queue, String name, boolean ordered) {
        super(queue, queue.id, name, queue.definition().creator());
        this.ordered = ordered;
        queue.groups.add(this);
    }

    void start(Supplier<Loan> lending) {
        if (loan == null) {
            loan = lending.get();
        }
    }

    int borrowedCount() {
        return borrowed.size();
    }

    void receive(List<? extends Loan.Lent> messages) {
        for (Loan.Lent message : messages) {
            long offset = queue.append(message.entry());
            borrowed.put(offset, message);
            if (message.earlierAttempts() > 0) {
                presumeTried(offset, message.earlierAttempts());
            }
        }
    }

    void lose(List<? extends Loan.Lent> messages) {
        Set<Loan.Lent> lost = Set.copyOf(messages);
        offsetsWhere(offset -> lost.contains(borrowed.get(offset))).forEach(this::drop);
    }

    private List<Long> offsetsWhere(Predicate<Long> test) {
        return borrowed.keySet().stream().filter(test).toList();
    }

    private void drop(long offset) {
        Held message = held(offset);
        if (message != null && message.taker != null) {
            message.taker.recall(message);
        }
        borrowed.remove(offset);
        queue.drop(offset, queue.log.pageOf(offset));
    }

    private void giveBack(long offset) {
        requireNonNull(borrowed.get(offset)).giveBack(attemptsAt(offset));
        drop(offset);
    }

    @Override
    void settle(Held message) {
        requireNonNull(borrowed.remove(message.offset)).acknowledge();
        super.settle(message);
    }

    @Override
    void reject(Held message, String reason) {
        if (queue.keepsDeadLetters()) {
            queue.countDead(queue.log.pageOf(message.offset).entry(message.offset));
            requireNonNull(borrowed.remove(message.offset)).bury(new DeadLetter(name, reason, message.attempts));
            super.settle(message);
        } else {
            settle(message);
        }
    }

    /** Once its consumers have been served. */
    void demand() {
        long credit = rota.credit();
        int inFlight = rota.inFlight();
        int ready = borrowed.size() - inFlight - pausingCount();
        if (loan != null) {
            loan.demand(
                    credit > ready && (ready == 0 || queue.counts.bytes < MOST_BYTES),
                    Math.clamp(credit + inFlight, 0, QueueFrames.MOST_IN_FLIGHT));
        }
    }

    /** Counts a tick, and returns whether nobody needs it any more. A message that is pausing stays until its pause ends. */
    boolean hasLapsed() {
        idleTicks = rota.size() > 0 ? 0 : idleTicks + 1;
        if (idleTicks < HOLDING_TICKS) {
            return idleTicks > 0 && loan == null;
        }
        if (!ordered) {
            offsetsWhere(offset ->
                            Optional.ofNullable(held(offset)).map(Held::isReady).orElse(true))
                    .forEach(this::giveBack);
        }
        return pausingCount() == 0 && (ordered || idleTicks > LINGERING_TICKS);
    }

    void end(WaypostException reason) {
        for (Taker taker : rota.takers()) {
            taker.end(Taker.Ending.EXCUSED);
            taker.recipient.end(reason, reason.code() == ErrorCode.NOT_FOUND);
        }
        offsetsWhere(offset -> true).forEach(this::giveBack);
        closeLoan();
        // Pages are deleted as they are saved.
        queue.save();
        owed.forget();
        fresh.forget();
        queue.erase();
    }

    void closeLoan() {
        Optional.ofNullable(loan).ifPresent(Loan::close);
    }
}
