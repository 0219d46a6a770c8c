package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.time.Ticker;
import io.waypost.wire.Frames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The requests that one session has been sent and has not answered. Only the holder of a ticket can answer, and only once,
 * which is why an answer needs no permission. Any thread may call it.
 */
final class Tickets {

    /** Whom an answer goes to, and the tick after which it is too late. */
    record Ticket(HubSession asker, int id, int timeoutMillis, long deadline) {}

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
    synchronized long issue(HubSession asker, int id, int timeoutMillis) {
        if (closed) {
            return Frames.NO_TICKET;
        }
        asker.answers.beginWait(0);
        open.put(++last, new Ticket(asker, id, timeoutMillis, now + timeoutMillis / Ticker.TICK.toMillis() + 1));
        return last;
    }

    /** Returns null if the ticket is used, expired or made up. */
    synchronized @Nullable Ticket redeem(long number) {
        Ticket ticket = open.remove(number);
        if (ticket != null) {
            ticket.asker.answers.endWait(0);
        }
        return ticket;
    }

    synchronized boolean hasIdleAsker() {
        return open.values().stream()
                .anyMatch(ticket -> ticket.asker.isOpen() && ticket.asker.line.outbox.weight() == 0);
    }

    void tick() {
        List<Ticket> overdue;
        synchronized (this) {
            now++;
            if (open.isEmpty()) {
                return;
            }
            overdue = take(ticket -> now > ticket.deadline || !ticket.asker.isOpen());
        }
        fail(
                overdue,
                ticket -> ErrorCode.TIMEOUT.because(
                        "%s did not answer within %d ms.".formatted(holder, ticket.timeoutMillis)));
    }

    void close(WaypostException reason) {
        List<Ticket> all;
        synchronized (this) {
            closed = true;
            all = take(ticket -> true);
        }
        WaypostException failure = ErrorCode.UNDELIVERABLE.because(
                "%s left before it answered. %s".formatted(holder, reason.getMessage()));
        fail(all, ticket -> failure);
    }

    private List<Ticket> take(Predicate<Ticket> wanted) {
        List<Ticket> taken = new ArrayList<>();
        open.values().removeIf(ticket -> wanted.test(ticket) && taken.add(ticket));
        taken.forEach(ticket -> ticket.asker.answers.endWait(0));
        if (open.isEmpty()) {
            open = new HashMap<>(0);
        }
        return taken;
    }

    private static void fail(List<Ticket> tickets, Function<Ticket, WaypostException> reason) {
        tickets.stream()
                .filter(ticket -> ticket.asker.isOpen())
                .forEach(ticket -> ticket.asker.answers.refuse(ticket.id, reason.apply(ticket)));
    }
}
