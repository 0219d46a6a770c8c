package io.waypost.client.internal;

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
    private static final int MOST_BYTES_QUEUED = 32 << 20;

    private static final int EVENT_OVERHEAD = 2048;

    private record Event(long bytes, Consumer<Observer> call) {}

    private final List<Observer> observers = new CopyOnWriteArrayList<>();
    private final Executor executor;
    private final Deque<Event> events = new ArrayDeque<>();
    private long queuedBytes;

    Observers(Executor executor) {
        this.executor = executor;
    }

    void add(Observer observer) {
        observers.add(observer);
    }

    /** For an event that holds that many bytes of messages. */
    synchronized void tellUnlessFlooded(int bytes, Consumer<Observer> call) {
        if (queuedBytes < MOST_BYTES_QUEUED) {
            queue(new Event(EVENT_OVERHEAD + bytes, call));
        }
    }

    synchronized void tell(Consumer<Observer> call) {
        queue(new Event(EVENT_OVERHEAD, call));
    }

    private void queue(Event event) {
        if (!observers.isEmpty()) {
            events.add(event);
            queuedBytes += event.bytes;
            if (events.size() == 1) {
                executor.execute(() -> drain(event));
            }
        }
    }

    private void drain(Event first) {
        for (Event event = first; event != null; event = next()) {
            for (Observer observer : observers) {
                try {
                    event.call.accept(observer);
                } catch (RuntimeException e) {
                    LOG.error("The observer {} threw.", observer.getClass().getName(), e);
                }
            }
        }
    }

    private synchronized @Nullable Event next() {
        queuedBytes -= events.remove().bytes;
        return events.peek();
    }
}
