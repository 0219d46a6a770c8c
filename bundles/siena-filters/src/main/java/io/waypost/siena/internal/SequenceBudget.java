package io.waypost.siena.internal;

import io.waypost.time.LogThrottle;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The memory that the begun matches of all sequences share. When it runs out, those that hold most give up their oldest,
 * so that one greedy sequence costs the modest ones nothing. Any thread may call it, but not under a tracker's lock.
 */
final class SequenceBudget {

    private static final Logger LOG = LoggerFactory.getLogger(SequenceBudget.class);

    private record Holding(SequenceTracker tracker, long bytes) {}

    private final Set<SequenceTracker> trackers = ConcurrentHashMap.newKeySet();
    private final AtomicLong used = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private final LogThrottle throttle = new LogThrottle(Duration.ofSeconds(10));
    private volatile long limit;

    void setLimit(long bytes) {
        limit = bytes;
        enforce();
    }

    long used() {
        return used.get();
    }

    long dropped() {
        return dropped.get();
    }

    /** These three alone may be called under a tracker's lock. */
    void enrol(SequenceTracker tracker) {
        trackers.add(tracker);
    }

    void dismiss(SequenceTracker tracker) {
        trackers.remove(tracker);
    }

    void add(long bytes) {
        used.addAndGet(bytes);
    }

    void enforce() {
        if (used.get() > limit) {
            String reason = "The hub's sequences may hold %d bytes (sequenceBudgetBytes).".formatted(limit);
            Map<SequenceTracker, Integer> losses = trim();
            losses.forEach((tracker, count) -> tracker.losses.dropped(count, reason));
            if (!losses.isEmpty() && throttle.count() > 0) {
                LOG.warn("Begun matches are being dropped, {} so far. {}", dropped.get(), reason);
            }
        }
    }

    /** Frees an eighth more than it must, so that going through all the trackers is rare. */
    private synchronized Map<SequenceTracker, Integer> trim() {
        Map<SequenceTracker, Integer> losses = new HashMap<>();
        if (used.get() <= limit) {
            return losses;
        }
        List<Holding> holdings = trackers.stream()
                .map(tracker -> new Holding(tracker, tracker.expire()))
                .sorted(Comparator.comparingLong(Holding::bytes))
                .toList();

        long room = limit - limit / 8;
        int waiting = holdings.size();
        for (Holding holding : holdings) {
            int count = holding.tracker.trimTo(room / waiting--);
            room -= holding.tracker.held();
            if (count > 0) {
                losses.put(holding.tracker, count);
                dropped.addAndGet(count);
            }
        }
        return losses;
    }
}
