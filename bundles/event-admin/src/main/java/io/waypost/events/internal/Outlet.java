package io.waypost.events.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.time.LogThrottle;
import io.waypost.time.Threads;
import io.waypost.topic.TopicPattern;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.osgi.service.event.Event;
import org.osgi.service.event.EventHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes events from a thread of its own. Event Admin drops a handler for good that keeps it waiting, as a slow subscriber
 * would, so an event waits only briefly for room, and is then counted as lost.
 */
final class Outlet implements EventHandler, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Outlet.class);

    /** Well below Event Admin's usual time-out of 5 s. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    private static final int OVERHEAD = 128;

    private final Hub hub;
    private final List<TopicPattern> patterns;
    private final int bufferBytes;
    private final Semaphore room;
    private final LongAdder lost;
    private final ExecutorService publisher = Threads.bounded("events", 1);
    private final LogThrottle throttle = new LogThrottle(Duration.ofSeconds(5));

    private volatile boolean overflowing;

    Outlet(Hub hub, List<TopicPattern> patterns, int bufferBytes, LongAdder lost) {
        this.hub = hub;
        this.patterns = patterns;
        this.bufferBytes = bufferBytes;
        this.room = new Semaphore(bufferBytes);
        this.lost = lost;
    }

    @Override
    public void handleEvent(Event event) {
        TopicPattern topic = new TopicPattern(event.getTopic());
        if (event.containsProperty(Events.TOPIC) || patterns.stream().noneMatch(pattern -> pattern.covers(topic))) {
            return;
        }
        try {
            Message message = Events.toMessage(event);
            int weight = Math.min(bufferBytes, OVERHEAD + message.size());
            overflowing = !room.tryAcquire(weight, overflowing ? 0 : LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
            if (overflowing) {
                throw ErrorCode.FULL.because("The hub's subscribers are too far behind (bufferBytes).");
            }
            publisher.execute(() -> publish(event.getTopic(), message, weight));
        } catch (WaypostException e) {
            lose(e);
        } catch (InterruptedException e) {
            lose(ErrorCode.CLOSED.because("Its thread was interrupted."));
            Thread.currentThread().interrupt();
        }
    }

    private void publish(String topic, Message message, int weight) {
        try {
            hub.publish(topic, message);
        } catch (WaypostException e) {
            lose(e);
        } finally {
            room.release(weight);
        }
    }

    void lose(WaypostException reason) {
        lost.increment();
        // Event Admin may be given each line of the log as an event.
        if (throttle.count() > 0) {
            LOG.warn("An event has not reached the hub. {}", Printable.escape(reason.getMessage()));
        }
    }

    /** Gives what waits a moment to go. */
    @Override
    public void close() {
        try {
            if (!room.tryAcquire(bufferBytes, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
                lose(ErrorCode.SHUTDOWN.because("The bridge is stopping."));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Threads.stop(publisher);
    }
}
