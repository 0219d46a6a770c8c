package io.waypost.client.internal;

import io.waypost.bytes.ByteWriter;
import io.waypost.queued.QueueFrames;
import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One consumer's deliveries, by their numbers, and the credit that follows from them. Each is finished once: by being
 * settled, or by the hub's taking it back. Any thread may call it.
 */
final class Leases {

    private final int inbox;
    private final Wish wish;
    private final Settlements settlements;
    private final Settlements.Flow flow;
    private final Runnable onSettled;
    private final Pace pace;

    /** Those that the listener has been given, and those that were taken back before it got to them. */
    private final Map<Long, ClientJob> open = new HashMap<>();

    private final Set<Long> recalled = new HashSet<>();

    /** Numbers up to this one are from before the hub last forgot the consumer. */
    private long base;

    private long seen;
    private long begun;
    private long finished;
    private long limit;
    private long handedOver;
    private long ticks;

    /** After an ordered consumer gives a message back, what is behind it is void, and the hub will say so. */
    private boolean awaitingRecall;

    Leases(int inbox, Wish wish, Settlements settlements, Runnable onSettled) {
        this.inbox = inbox;
        this.wish = wish;
        this.settlements = settlements;
        this.flow = new Settlements.Flow(inbox);
        this.onSettled = onSettled;
        this.pace = new Pace(wish.inFlight());
    }

    /** Voids all that there are. */
    synchronized void forget() {
        base = limit;
        seen = limit;
        finished = limit;
        open.clear();
        recalled.clear();
        awaitingRecall = false;
    }

    /** Starts anew, and writes the numbers that end a CONSUME. */
    synchronized void restart(ByteWriter request) {
        forget();
        raiseLimit();
        request.writeLong(base).writeLong(limit);
    }

    private void raiseLimit() {
        long wanted = Math.min(QueueFrames.MOST_IN_FLIGHT, wish.atMost() - handedOver);
        limit = Math.max(limit, Math.min(finished + pace.window(), seen + wanted));
    }

    private void finish() {
        finished++;
        raiseLimit();
        settlements.flow(flow, begun, limit);
    }

    synchronized long handedOver() {
        return handedOver;
    }

    /** Whether it has handed over all that it may, and has none of that on lease. */
    synchronized boolean isSpent() {
        return handedOver >= wish.atMost() && open.isEmpty();
    }

    /** Returns whether the listener is to have it. */
    synchronized boolean begin(ClientJob job) {
        if (job.number <= base) {
            return false;
        }
        seen = job.number;
        if ((!recalled.isEmpty() && recalled.remove(job.number)) || awaitingRecall) {
            finish();
            return false;
        }
        begun = job.number;
        handedOver++;
        open.put(job.number, job);
        settlements.flow(flow, begun, limit);
        return true;
    }

    synchronized void took(long nanos) {
        pace.took(nanos);
    }

    synchronized boolean holds(ClientJob job) {
        return open.containsKey(job.number);
    }

    void settle(ClientJob job, int verb, long millis, String reason) {
        synchronized (this) {
            if (job.settled) {
                return;
            }
            job.settled = true;
            boolean leased = open.remove(job.number) != null;
            if (leased) {
                awaitingRecall |=
                        wish.is(Wish.Manner.ORDERED) && (verb == QueueFrames.RELEASE || verb == QueueFrames.PUT_BACK);
                finish();
            }
            if (leased || (verb == QueueFrames.ACK && job.number > base)) {
                settlements.add(inbox, verb, job, millis, reason);
            } else if (job.number <= base) {
                settlements.drop();
            }
        }
        settlements.signal();
        onSettled.run();
    }

    void extend(ClientJob job, long millis) {
        synchronized (this) {
            if (holds(job)) {
                settlements.add(inbox, QueueFrames.EXTEND, job, millis, "");
            }
        }
        settlements.signal();
    }

    synchronized void recall(List<Long> numbers) {
        awaitingRecall = false;
        for (long number : numbers) {
            if (open.remove(number) != null) {
                finish();
            } else if (number > seen) {
                recalled.add(number);
            }
        }
    }

    /** Extends each lease when a third of it has passed. Where that is the queue's, the hub grants at least a second. */
    synchronized void keepAlive() {
        int period = Ticker.ticks(Duration.ofMillis(Math.max(1000, wish.leaseMillis()) / 3));
        ticks++;
        for (ClientJob job : open.values()) {
            if (ticks - job.extended >= period) {
                job.extended = ticks;
                settlements.add(inbox, QueueFrames.EXTEND, job, 0, "");
            }
        }
    }
}
