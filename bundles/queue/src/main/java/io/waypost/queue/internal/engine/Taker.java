package io.waypost.queue.internal.engine;

import io.waypost.queued.QueueFrames;
import io.waypost.time.Ticker;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One consumer, and the messages that it has on lease. A lease runs from when the consumer says that it has begun the
 * message, so waiting in the consumer's buffer behind a slow one costs a message neither time nor an attempt.
 */
final class Taker {

    /** The most that waits in one consumer's buffer, but for one message. */
    private static final int BUFFERED_BYTES = 2 << 20;

    /** The news that its client has gone says why, and so is given this long to come first. */
    private static final int GONE_TICKS = Ticker.TICKS_A_SECOND;

    private static final long LEAST_KEPT_ALIVE_MILLIS = 1000;

    final Group group;
    final Selector selector;
    final Recipient recipient;

    private final Round round;
    private final Terms terms;
    private final View view;
    private final Runnable onEnd;
    private final Set<Held> buffered = new LinkedHashSet<>();
    private final Set<Held> begun = new LinkedHashSet<>();
    private long sent;
    private long limit;
    private long bufferedBytes;

    /** Ticks: when it last began a message, and before which no lease ends. */
    private long lastBegun;

    private long nextDeadline = Long.MAX_VALUE;
    private int goneTicks;
    private long offeredInRound = -1;
    private boolean ended;

    Taker(Group group, Terms terms, Recipient recipient, Runnable onEnd) {
        this.group = group;
        this.round = group.queue.round;
        this.terms = terms;
        this.selector = terms.selector();
        this.recipient = recipient;
        this.onEnd = onEnd;
        this.sent = terms.after();
        this.limit = terms.limit();
        this.view = group.rota.join(this, selector, terms.ordered());
    }

    int leaseCount() {
        return buffered.size() + begun.size();
    }

    long credit() {
        return ended ? 0 : Math.clamp(limit - sent, 0, QueueFrames.MOST_IN_FLIGHT);
    }

    private long leaseMillis() {
        return terms.leaseMillis() > 0
                ? terms.leaseMillis()
                : group.queue.definition().settings().lease().toMillis();
    }

    void askForMore() {
        view.hungry.add(this);
        round.wake(group);
    }

    boolean wantsMore() {
        if (sent >= limit || bufferedBytes >= BUFFERED_BYTES || leaseCount() >= QueueFrames.MOST_IN_FLIGHT) {
            return false;
        }
        if (offeredInRound == round.number || (recipient.hasRoom() && recipient.isPermitted())) {
            return true;
        }
        group.rota.stall();
        return false;
    }

    void lease(long offset) {
        Page page = group.queue.log.pageOf(offset);
        Held message = group.attempt(offset, page);
        message.taker = this;
        message.number = ++sent;
        if (buffered.isEmpty()) {
            lastBegun = round.ticks;
        }
        buffered.add(message);
        bufferedBytes += message.size;
        round.spend(message.size);
        if (offeredInRound != round.number) {
            offeredInRound = round.number;
            round.afterCommit(recipient::flush);
        }
        recipient.offer(sent, offset, message.attempts, page.entry(offset));
    }

    /** Returns whether the consumer had begun it. */
    private boolean take(Held message) {
        message.taker = null;
        if (begun.remove(message)) {
            return true;
        }
        buffered.remove(message);
        bufferedBytes -= message.size;
        return false;
    }

    void hear(Settlement said) {
        if (said.verb() == QueueFrames.FLOW) {
            flow(said.number(), said.offset());
            return;
        }
        Held message = group.held(said.offset());
        if (message == null || message.page == null || said.number() <= terms.after() || said.number() > sent) {
            return;
        }
        if (equals(message.taker) && message.number == said.number()) {
            settle(message, said);
        } else if (said.verb() == QueueFrames.ACK) {
            // The work has been done, however late, so nobody need do it again.
            Optional.ofNullable(message.taker).ifPresent(holder -> holder.recall(message));
            group.settle(message);
        }
    }

    private void flow(long lastBegunNumber, long newLimit) {
        limit = Math.max(limit, newLimit);
        long deadline = round.tickAfter(leaseMillis());
        for (Iterator<Held> waiting = buffered.iterator(); waiting.hasNext(); ) {
            Held message = waiting.next();
            if (message.number > lastBegunNumber) {
                break;
            }
            waiting.remove();
            bufferedBytes -= message.size;
            begun.add(message);
            lastBegun = round.ticks;
            endAt(message, deadline);
        }
    }

    private void endAt(Held message, long deadline) {
        message.deadline = deadline;
        nextDeadline = Math.min(nextDeadline, deadline);
    }

    private void settle(Held message, Settlement said) {
        if (said.verb() == QueueFrames.EXTEND) {
            // One that only keeps the lease alive shortens none, and leaves time for the next.
            long alive = Math.max(message.deadline, round.tickAfter(Math.max(leaseMillis(), LEAST_KEPT_ALIVE_MILLIS)));
            endAt(message, said.millis() > 0 ? round.tickAfter(said.millis()) : alive);
            return;
        }
        take(message);
        switch (said.verb()) {
            case QueueFrames.ACK -> group.settle(message);
            case QueueFrames.REJECT -> group.reject(message, said.reason());
            case QueueFrames.RELEASE -> group.fail(message, said.reason(), said.millis());
            default -> putBack(message, false);
        }
        if (terms.ordered() && (said.verb() == QueueFrames.RELEASE || said.verb() == QueueFrames.PUT_BACK)) {
            recallAll();
        }
    }

    private void putBack(Held message, boolean counts) {
        message.attempts -= counts ? 0 : 1;
        group.offerAgain(message, 0);
    }

    private List<Held> leases() {
        return Stream.concat(begun.stream(), buffered.stream()).toList();
    }

    /** Whatever is taken from an ordered consumer takes all that is behind it along. */
    void recall(Held message) {
        recall(List.of(), terms.ordered() ? leases() : List.of(message));
    }

    void recallBuffered() {
        if (!buffered.isEmpty()) {
            recall(List.of(), List.copyOf(buffered));
        }
    }

    void recallAll() {
        recall(List.of(), leases());
    }

    private void recall(List<Held> lapsed, List<Held> blameless) {
        List<Long> numbers = Stream.concat(lapsed.stream(), blameless.stream())
                .map(message -> message.number)
                .toList();
        for (Held message : lapsed) {
            take(message);
            group.fail(message, "Its lease ended before the consumer settled it.", QueueFrames.BACK_OFF);
        }
        blameless.forEach(message -> putBack(message, take(message)));
        recipient.recall(numbers);
        round.wake(group);
    }

    void tick() {
        if (!recipient.isOpen()) {
            if (++goneTicks > GONE_TICKS) {
                end(Ending.LOST);
            }
        } else if (!recipient.isPermitted()) {
            end(Ending.EXCUSED);
        } else {
            endLapsedLeases();
        }
    }

    private void endLapsedLeases() {
        List<Held> lapsed = List.of();
        if (nextDeadline <= round.ticks) {
            lapsed = begun.stream()
                    .filter(message -> message.deadline <= round.ticks)
                    .limit(terms.ordered() ? 1 : Long.MAX_VALUE)
                    .toList();
            nextDeadline = begun.stream()
                    .mapToLong(message -> message.deadline)
                    .filter(deadline -> deadline > round.ticks)
                    .min()
                    .orElse(Long.MAX_VALUE);
        }
        boolean stuck = !buffered.isEmpty() && round.ticks - lastBegun > Round.ticksOf(leaseMillis());
        if (terms.ordered() && (!lapsed.isEmpty() || (stuck && begun.isEmpty()))) {
            recall(lapsed, without(leases(), lapsed));
        } else if (!terms.ordered() && (stuck || !lapsed.isEmpty())) {
            recall(lapsed, stuck ? List.copyOf(buffered) : List.of());
        }
    }

    private static List<Held> without(List<Held> all, List<Held> few) {
        return all.stream().filter(message -> !few.contains(message)).toList();
    }

    /** Why a consumer is no more, which decides what its messages are charged. */
    enum Ending {
        /** It has said all that it began, and those have failed. */
        LEFT,
        /** It may have begun more than it said. Those that it said, or else the first, have failed. */
        LOST,
        /** The hub has ended it, and nothing has failed. */
        EXCUSED
    }

    void end(Ending ending) {
        if (ended) {
            return;
        }
        ended = true;
        int failed = switch (ending) {
            case LEFT -> begun.size();
            case LOST -> Math.max(1, begun.size());
            case EXCUSED -> 0;
        };
        int blamed = terms.ordered() ? Math.min(1, failed) : failed;
        for (Held message : leases()) {
            boolean wasBegun = take(message);
            if (blamed-- > 0) {
                group.fail(
                        message,
                        ending == Ending.LEFT
                                ? "Its consumer left without settling it."
                                : "Its consumer was lost before it settled it.",
                        QueueFrames.BACK_OFF);
            } else {
                putBack(message, wasBegun || ending != Ending.LEFT);
            }
        }
        group.rota.leave(this, view);
        onEnd.run();
    }
}
