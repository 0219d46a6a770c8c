package io.waypost.dispatcher.internal.extension;

import io.waypost.dispatcher.SessionListener;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells each {@link SessionListener} of events in order, apart from the others. Any thread may call it. */
public final class SessionEvents {

    private static final Logger LOG = LoggerFactory.getLogger(SessionEvents.class);

    /** Each keeps a session in memory. A listener this far behind misses the rest until it has caught up. */
    private static final int MOST_EVENTS = 100_000;

    private final Executor workers;
    private final List<Mailbox> mailboxes = new CopyOnWriteArrayList<>();

    SessionEvents(Executor workers) {
        this.workers = workers;
    }

    public void add(SessionListener listener) {
        mailboxes.add(new Mailbox(listener));
    }

    /** The listener starts on no more events. */
    public void remove(SessionListener listener) {
        List<Mailbox> own = mailboxes.stream()
                .filter(mailbox -> mailbox.listener.equals(listener))
                .toList();
        mailboxes.removeAll(own);
        own.forEach(Mailbox::close);
    }

    public void tell(Consumer<SessionListener> event) {
        mailboxes.forEach(mailbox -> mailbox.add(event));
    }

    /** Interrupts each listener that has spent more than that many ticks on one event, and goes on without that call. */
    public void tick(int limit) {
        mailboxes.forEach(mailbox -> mailbox.tick(limit));
    }

    List<String> problems() {
        return mailboxes.stream().flatMap(mailbox -> mailbox.problem().stream()).toList();
    }

    private final class Mailbox {

        private final SessionListener listener;
        private final Deque<Consumer<SessionListener>> events = new ArrayDeque<>();

        /** Stands for the run of calls that is in charge, if there is one. */
        private @Nullable Object turn;

        private @Nullable Thread caller;
        private int ticks;
        private long missed;
        private boolean closed;

        Mailbox(SessionListener listener) {
            this.listener = listener;
        }

        synchronized void add(Consumer<SessionListener> event) {
            if (events.size() >= MOST_EVENTS) {
                missed++;
            } else if (!closed) {
                events.add(event);
                if (turn == null) {
                    startTurn();
                }
            }
        }

        private void startTurn() {
            Object mine = new Object();
            turn = mine;
            workers.execute(() -> drain(mine));
        }

        synchronized void tick(int limit) {
            if (caller != null && ++ticks > limit) {
                LOG.warn(
                        "The session listener {} took too long over an event.",
                        listener.getClass().getName());
                caller.interrupt();
                caller = null;
                startTurn();
            }
        }

        synchronized Optional<String> problem() {
            return missed == 0
                    ? Optional.empty()
                    : Optional.of("The session listener %s fell behind, and missed %d events."
                            .formatted(listener.getClass().getName(), missed));
        }

        synchronized void close() {
            closed = true;
            events.clear();
        }

        private void drain(Object mine) {
            for (Consumer<SessionListener> event = next(mine); event != null; event = next(mine)) {
                try {
                    event.accept(listener);
                } catch (RuntimeException | Error e) {
                    LOG.error(
                            "The session listener {} failed.",
                            listener.getClass().getName(),
                            e);
                }
            }
        }

        private synchronized @Nullable Consumer<SessionListener> next(Object mine) {
            if (!mine.equals(turn)) {
                return null;
            }
            Consumer<SessionListener> event = events.poll();
            ticks = 0;
            caller = event == null ? null : Thread.currentThread();
            turn = event == null ? null : mine;
            return event;
        }
    }
}
