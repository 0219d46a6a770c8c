package io.waypost.cli.internal.load;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;

/**
 * One publisher that sends to topics in turn, and subscribers that each take all of them.
 *
 * @param size the bytes of each body
 */
public record Load(int size, int subscribers, int topics) {

    /** The publisher stays this near its slowest subscriber, since some systems drop messages when it does not. */
    private static final int WINDOW_MESSAGES = 32_768;

    private static final int WINDOW_BYTES = 16 << 20;
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(20);
    private static final long PAUSE_NANOS = 200_000;

    public Load {
        if (size < Long.BYTES || subscribers < 1 || topics < 1) {
            throw ErrorCode.INVALID.because("A load needs bodies of at least 8 bytes, a subscriber and a topic.");
        }
    }

    /** Publishes as fast as the subscribers keep up. */
    public double deliveriesASecond(Supplier<LoadClient> clients, Duration warmUp, Duration duration)
            throws InterruptedException {
        try (Run run = new Run()) {
            run.connect(clients, () -> {});
            run.saturate(warmUp);
            long before = run.sent;
            long started = System.nanoTime();
            run.saturate(duration);
            return (run.sent - before) * subscribers * 1e9 / (System.nanoTime() - started);
        }
    }

    /** Times one message at a time, from the call that publishes it until its last subscriber has it. */
    public Histogram latencyNanos(Supplier<LoadClient> clients, Duration warmUp, Duration duration)
            throws InterruptedException {
        Semaphore arrivals = new Semaphore(0);
        AtomicLong arrived = new AtomicLong();
        Histogram histogram = new Histogram(3);
        try (Run run = new Run()) {
            run.connect(clients, () -> {
                arrived.set(System.nanoTime());
                arrivals.release();
            });
            for (Duration phase : List.of(warmUp, duration)) {
                histogram.reset();
                long end = System.nanoTime() + phase.toNanos();
                for (long sent = System.nanoTime(); end - sent > 0; sent = System.nanoTime()) {
                    run.publish();
                    if (!arrivals.tryAcquire(subscribers, LONGEST_SILENCE.toNanos(), TimeUnit.NANOSECONDS)) {
                        throw lost(run.sent - 1);
                    }
                    histogram.recordValue(arrived.get() - sent);
                }
            }
            run.awaitReceived(run.sent);
        }
        return histogram;
    }

    private static WaypostException lost(long number) {
        return ErrorCode.TIMEOUT.because("Message %d did not arrive.".formatted(number));
    }

    private final class Run implements AutoCloseable {

        private final List<LoadClient> connections = new ArrayList<>();
        private final List<SequenceCheck> checks = new ArrayList<>();
        private final List<String> names = new ArrayList<>();
        private long sent;
        private int nextTopic;

        void connect(Supplier<LoadClient> clients, Runnable onArrival) {
            connections.add(clients.get());
            String prefix = Integer.toHexString(ThreadLocalRandom.current().nextInt(1 << 12, 1 << 16));
            for (int i = 0; i < topics; i++) {
                names.add(String.join(connections.getFirst().separator(), "bench", prefix, Integer.toString(i)));
            }
            for (int i = 0; i < subscribers; i++) {
                SequenceCheck check = new SequenceCheck(size);
                checks.add(check);
                connections.add(clients.get());
                connections.get(i + 1).subscribe(names, check.andThen(body -> onArrival.run()));
            }
        }

        void publish() {
            connections.getFirst().publish(names.get(nextTopic), SequenceCheck.body(size, sent++));
            nextTopic = nextTopic + 1 == topics ? 0 : nextTopic + 1;
        }

        /** Returns once all that it sent has arrived. */
        void saturate(Duration duration) throws InterruptedException {
            int window = Math.max(8, Math.min(WINDOW_MESSAGES, WINDOW_BYTES / size));
            long end = System.nanoTime() + duration.toNanos();
            while (end - System.nanoTime() > 0) {
                for (int i = 0; i < window / 8; i++) {
                    publish();
                }
                awaitReceived(sent - window);
            }
            awaitReceived(sent);
        }

        void awaitReceived(long count) throws InterruptedException {
            long deadline = System.nanoTime() + LONGEST_SILENCE.toNanos();
            for (SequenceCheck check : checks) {
                while (check.received() < count) {
                    if (deadline - System.nanoTime() < 0) {
                        throw lost(check.received());
                    }
                    LockSupport.parkNanos(PAUSE_NANOS);
                    if (Thread.interrupted()) {
                        throw new InterruptedException();
                    }
                }
            }
        }

        /** The publisher goes last, since its close reports what the hub refused. */
        @Override
        public void close() {
            for (int i = connections.size() - 1; i >= 0; i--) {
                connections.get(i).close();
            }
        }
    }
}
