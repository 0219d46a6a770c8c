package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.time.Ticker;
import io.waypost.wire.Frames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The requests that one session has been sent and has not answered. Only the holder of a ticket can answer, and only once,
 * which is why an answer needs no permission. Any thread may call it.
 */
final class Tickets {

    static final int NO_TIMEOUT = Integer.MAX_VALUE;

    /** Another hub gets a ticket as a request's id, so it must be from here up to twice as much. */
    private static final long LOWEST_ID = 1 << 30;

    /** Whom an answer goes to, and the tick after which it is too late. */
    private record Ticket(Waiter waiter, int timeoutMillis, long deadline) {}

    private final HubSession holder;

    /** A random start keeps an answer that was meant for an earlier connection from fitting a ticket of this one. */
    private long last = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE / 2);

    private Map<Long, Ticket> open = new HashMap<>(0);
    private long now;
    private boolean closed;

    Tickets(HubSession holder) {
        this.holder = holder;
    }

    /** Returns {@link Frames#NO_TICKET} if the holder has gone. */
    synchronized long issue(Waiter waiter, int timeoutMillis) {
        if (closed) {
            return Frames.NO_TICKET;
        }
        if (waiter instanceof Waiter.Client client) {
            client.session().answers.beginWait(0);
        }
        long number = holder.isHub() ? LOWEST_ID + ++last % LOWEST_ID : ++last;
        open.put(number, new Ticket(waiter, timeoutMillis, now + timeoutMillis / Ticker.TICK.toMillis() + 1));
        return number;
    }

    /** Returns null if the ticket is used, expired or made up. */
    synchronized @Nullable Waiter redeem(long number) {
        Ticket ticket = open.remove(number);
        return ticket == null ? null : ended(ticket);
    }

    private static Waiter ended(Ticket ticket) {
        if (ticket.waiter instanceof Waiter.Client client) {
            client.session().answers.endWait(0);
        }
        return ticket.waiter;
    }

    synchronized boolean hasIdleAsker() {
        return open.values().stream()
                .map(ticket -> ticket.waiter.session())
                .anyMatch(asker -> asker != null && asker.isOpen() && asker.line.outbox.weight() == 0);
    }

    void tick() {
        List<Ticket> overdue;
        synchronized (this) {
            now++;
            if (open.isEmpty()) {
                return;
            }
            overdue = take(ticket -> now > ticket.deadline || hasGone(ticket.waiter));
        }
        overdue.forEach(ticket -> refuse(
                ticket.waiter,
                ErrorCode.TIMEOUT.because("%s did not answer within %d ms."
                        .formatted(holder.isHub() ? "The peer at " + holder.name() : holder, ticket.timeoutMillis))));
    }

    private static boolean hasGone(Waiter waiter) {
        HubSession asker = waiter.session();
        return asker != null && !asker.isOpen();
    }

    void close(WaypostException reason) {
        synchronized (this) {
            closed = true;
        }
        failAll(ErrorCode.UNDELIVERABLE.because(
                "%s left before it answered. %s".formatted(holder, reason.getMessage())));
    }

    void failAll(WaypostException reason) {
        List<Ticket> all;
        synchronized (this) {
            all = take(ticket -> true);
        }
        all.forEach(ticket -> refuse(ticket.waiter, reason));
    }

    /** Returns whether anyone waited for it. */
    boolean fail(long number, WaypostException reason) {
        Waiter waiter = redeem(number);
        if (waiter != null) {
            refuse(waiter, reason);
        }
        return waiter != null;
    }

    private List<Ticket> take(Predicate<Ticket> wanted) {
        List<Ticket> taken = new ArrayList<>();
        open.values().removeIf(ticket -> wanted.test(ticket) && taken.add(ticket));
        taken.forEach(Tickets::ended);
        if (open.isEmpty()) {
            open = new HashMap<>(0);
        }
        return taken;
    }

    static void refuse(Waiter waiter, WaypostException reason) {
        // A deferred request holds memory until it is answered, even if nobody is left to hear.
        if (!hasGone(waiter) || waiter instanceof Waiter.Deferring) {
            waiter.refuse(reason, Answers.NO_ORIGINAL);
            Optional.ofNullable(waiter.session()).ifPresent(asker -> asker.deferrals.flush());
        }
    }
}
