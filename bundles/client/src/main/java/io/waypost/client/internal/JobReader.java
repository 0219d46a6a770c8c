package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.bytes.ByteReader;
import io.waypost.client.Gap;
import io.waypost.client.JobListener;
import io.waypost.message.Stamp;
import io.waypost.queued.EntryCodec;
import io.waypost.text.Printable;
import io.waypost.time.LogThrottle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands one consumer's messages to its listener, until it is told to stop. Any thread may call it. */
final class JobReader implements ListenerQueue.Reader {

    private static final Logger LOG = LoggerFactory.getLogger(JobReader.class);

    private final Wish wish;
    private final JobListener listener;
    private final Settlements settlements;
    private final LogThrottle throttle = new LogThrottle(Duration.ofSeconds(10));
    private @Nullable Leases leases;
    private @Nullable Thread caller;
    private final List<Runnable> afterCall = new ArrayList<>(0);
    private boolean stopped;

    JobReader(Wish wish, JobListener listener, Settlements settlements) {
        this.wish = wish;
        this.listener = listener;
        this.settlements = settlements;
    }

    /** Before the first frame. The leases need the number of the inbox that this reads. */
    synchronized void use(Leases own) {
        leases = own;
    }

    @Override
    public Object listener() {
        return listener;
    }

    @Override
    public void read(ByteReader frame, Stamp unused, boolean alone) {
        Leases own;
        synchronized (this) {
            own = requireNonNull(leases);
        }
        EntryCodec codec = new EntryCodec();
        for (long number = frame.readLong(); frame.remaining() > 0; number++) {
            ClientJob job = new ClientJob(own, number, frame.readLong(), frame.readVarint(), codec.read(frame));
            if (begin(own, job)) {
                handle(own, job);
                end().forEach(Runnable::run);
            }
        }
        settlements.signal();
    }

    private synchronized boolean begin(Leases own, ClientJob job) {
        boolean begins = !stopped && own.begin(job);
        caller = begins ? Thread.currentThread() : null;
        return begins;
    }

    private void handle(Leases own, ClientJob job) {
        long started = System.nanoTime();
        try {
            listener.onJob(job);
            own.took(System.nanoTime() - started);
            if (!wish.is(Wish.Manner.MANUAL)) {
                job.ack();
            }
        } catch (Exception | Error e) {
            own.took(System.nanoTime() - started);
            job.release(e.toString());
            long failures = throttle.count();
            if (failures > 0) {
                LOG.warn(
                        "A consumer of {} threw, and its message is released ({} since the last such line).",
                        Printable.quote(wish.name()),
                        failures,
                        e);
            }
        }
    }

    /** Returns what waited for the call to end. */
    private synchronized List<Runnable> end() {
        caller = null;
        if (!stopped) {
            return List.of();
        }
        notifyAll();
        return List.copyOf(afterCall);
    }

    synchronized void stop() {
        stopped = true;
    }

    /** Stops, unless the listener has been given something. Returns whether it has stopped. */
    synchronized boolean stopIfUnused() {
        stopped |= requireNonNull(leases).handedOver() == 0;
        return stopped;
    }

    /** Stops, and runs the action once the listener has returned, or by then anyway. The listener itself does not wait. */
    void finish(long deadlineNanos, Runnable action) {
        synchronized (this) {
            stopped = true;
            if (Thread.currentThread().equals(caller)) {
                afterCall.add(action);
                return;
            }
            try {
                while (caller != null && deadlineNanos - System.nanoTime() > 0) {
                    TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        action.run();
    }

    @Override
    public void gap(Gap gap) throws Exception {
        listener.onGap(gap);
    }

    @Override
    public boolean limitsItself() {
        return true;
    }

    @Override
    public String describe(Gap gap) {
        return "A consumer of %s %s. %s"
                .formatted(
                        Printable.quote(wish.name()),
                        gap.last() ? "has ended" : "was interrupted, which loses nothing",
                        gap.reason());
    }
}
