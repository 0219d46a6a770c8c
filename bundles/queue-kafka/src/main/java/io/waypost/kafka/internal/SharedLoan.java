package io.waypost.kafka.internal;

import io.waypost.queue.Borrower;
import io.waypost.queue.Name;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Borrows from a share group. Kafka's share consumer fetches nothing while it has a record unsettled, so there are several, each
 * in a {@link Lane}. They take turns to fetch, which keeps first deliveries in order. A batch is as large as the hub's
 * consumers take at a time, so that the rest is left to other hubs.
 */
final class SharedLoan extends KafkaLoan {

    /** Half of what Kafka lends of one partition at a time, so that one batch is fetched while another is worked on. */
    static final int LARGEST_BATCH = 1000;

    private static final int SLACK = 4;
    private static final long IDLE_NANOS = Duration.ofSeconds(30).toNanos();
    private static final long RETRY_NANOS = Duration.ofSeconds(1).toNanos();

    private final Set<Lane> lanes = new HashSet<>();
    private final Deque<Lane> idle = new ArrayDeque<>();
    private @Nullable Lane fetcher;
    private boolean wanted;
    private int batch = 1;

    /** What the hub said last, without the lock. */
    private volatile long lastDemand = -1;

    private long notBefore = System.nanoTime();

    SharedLoan(Loans loans, Name name, String group, Borrower borrower) {
        super(loans, name, group, borrower);
    }

    @Override
    public void demand(boolean more, int window) {
        int size = Math.min(window, LARGEST_BATCH);
        long demand = more ? size : 0;
        if (demand != lastDemand) {
            synchronized (this) {
                lastDemand = demand;
                wanted = more;
                batch = size > 0 ? size : batch;
                giveTurn();
            }
        }
    }

    private boolean fits(Lane lane) {
        return lane.size <= 2 * batch && SLACK * lane.size > batch;
    }

    private void giveTurn() {
        if (fetcher != null && !keeps(fetcher)) {
            fetcher.stopPolling();
        }
        if (closed || !wanted || fetcher != null || notBefore - System.nanoTime() > 0) {
            return;
        }
        fetcher = idle.stream().filter(this::fits).findFirst().orElse(null);
        if (fetcher != null) {
            idle.remove(fetcher);
            notifyAll();
        } else if (2 * lanes.size() < cluster.config.maxReaders() && start(new Lane(this, batch))) {
            return;
        } else if (idle.isEmpty()) {
            report(
                    "All its readers have messages that are not settled. A hub may have %d, and one group half of them (maxReaders)."
                            .formatted(cluster.config.maxReaders()));
            notBefore = System.nanoTime() + RETRY_NANOS / 10;
        } else {
            idle.removeLast();
            notifyAll();
        }
    }

    private boolean start(Lane lane) {
        if (!cluster.startReader(lane)) {
            return false;
        }
        lanes.add(lane);
        fetcher = lane;
        return true;
    }

    /** Returns false if the lane is to end instead. */
    synchronized boolean awaitTurn(Lane lane) {
        if (!lane.equals(fetcher)) {
            idle.addFirst(lane);
            giveTurn();
        }
        long deadline = System.nanoTime() + IDLE_NANOS;
        while (!closed && idle.contains(lane) && deadline - System.nanoTime() > 0) {
            pause(deadline - System.nanoTime());
        }
        idle.remove(lane);
        return !closed && lane.equals(fetcher);
    }

    /** Whether a lane that has found nothing yet is to go on. Once it has asked, it gets what comes next, wanted or not. */
    synchronized boolean keeps(Lane lane) {
        return !closed && lane.size <= 2 * batch;
    }

    /** Ends a lane's turn. The hub says anew what it wants once it has these. */
    synchronized void hand(List<? extends Lent> messages) {
        fetcher = null;
        if (!messages.isEmpty()) {
            wanted = false;
            lastDemand = -1;
            borrower.receive(messages);
        }
        giveTurn();
    }

    synchronized void ended(Lane lane, boolean failed) {
        lanes.remove(lane);
        fetcher = lane.equals(fetcher) ? null : fetcher;
        notBefore = failed ? System.nanoTime() + RETRY_NANOS : notBefore;
        giveTurn();
    }

    @Override
    public synchronized void close() {
        super.close();
        giveTurn();
    }

    @Override
    synchronized boolean tick() {
        giveTurn();
        return !closed || !lanes.isEmpty();
    }
}
