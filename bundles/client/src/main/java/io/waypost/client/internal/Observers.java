package io.waypost.client.internal;

import io.waypost.WaypostException;
import io.waypost.client.Observer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a client's observers of each event, in order and off the I/O threads. Any thread may call it. */
final class Observers {

    private static final Logger LOG = LoggerFactory.getLogger(Observers.class);

    /** A flood of refusals to a slow observer must not fill the heap; the first ones say all there is to say. */
    private static final int MOST_FAILURES_QUEUED = 10_000;

    private final List<Observer> observers = new CopyOnWriteArrayList<>();
    private final Executor executor;
    private final Deque<Consumer<Observer>> events = new ArrayDeque<>();

    Observers(Executor executor) {
        this.executor = executor;
    }

    void add(Observer observer) {
        observers.add(observer);
    }

    synchronized void sendFailed(WaypostException cause) {
        if (events.size() < MOST_FAILURES_QUEUED) {
            tell(observer -> observer.sendFailed(cause));
        }
    }

    synchronized void tell(Consumer<Observer> event) {
        if (!observers.isEmpty()) {
            events.add(event);
            if (events.size() == 1) {
                executor.execute(() -> drain(event));
            }
        }
    }

    private void drain(Consumer<Observer> first) {
        for (Consumer<Observer> event = first; event != null; event = next()) {
            for (Observer observer : observers) {
                try {
                    event.accept(observer);
                } catch (RuntimeException e) {
                    LOG.error("The observer {} threw.", observer.getClass().getName(), e);
                }
            }
        }
    }

    private synchronized @Nullable Consumer<Observer> next() {
        events.remove();
        return events.peek();
    }
}
