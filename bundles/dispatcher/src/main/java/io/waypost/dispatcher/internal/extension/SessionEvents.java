package io.waypost.dispatcher.internal.extension;

import io.waypost.dispatcher.SessionListener;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells each {@link SessionListener} of events in order, apart from the others. Any thread may call it. */
public final class SessionEvents {

    private static final Logger LOG = LoggerFactory.getLogger(SessionEvents.class);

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

    private final class Mailbox {

        private final SessionListener listener;
        private final Deque<Consumer<SessionListener>> events = new ArrayDeque<>();
        private boolean draining;
        private boolean closed;

        Mailbox(SessionListener listener) {
            this.listener = listener;
        }

        synchronized void add(Consumer<SessionListener> event) {
            events.add(event);
            if (!draining) {
                draining = true;
                workers.execute(this::drain);
            }
        }

        synchronized void close() {
            closed = true;
        }

        private void drain() {
            for (Consumer<SessionListener> event = next(); event != null; event = next()) {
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

        private synchronized @Nullable Consumer<SessionListener> next() {
            draining = !closed && !events.isEmpty();
            return draining ? events.remove() : null;
        }
    }
}
