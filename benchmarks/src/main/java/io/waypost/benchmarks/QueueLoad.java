package io.waypost.benchmarks;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One producer that puts to queues in turn, and one client that consumes them all. Every body is checked.
 *
 * @param inFlight how many may be unconfirmed, and how many unacknowledged
 */
record QueueLoad(int size, int inFlight, int queues) {

    /** So that what is measured is a queue which is being kept up with. */
    private static final int LEAD = 16;

    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(60);
    private static final long PAUSE_NANOS = 200_000;

    /** Bodies are cut from this, since a store may compress them. */
    private static final byte[] NOISE = new byte[8 << 20];

    static {
        new SplittableRandom(1).nextBytes(NOISE);
    }

    /** From the first put until the last message has been consumed. */
    double throughASecond(Callable<QueueClient> clients, Duration warmUp, Duration duration) throws Exception {
        try (Run run = new Run(clients)) {
            run.startConsuming();
            run.flow(warmUp);
            return run.flow(duration);
        }
    }

    /** With no consumer. */
    double putsASecond(Callable<QueueClient> clients, Duration duration) throws Exception {
        try (Run run = new Run(clients)) {
            run.fill(duration, Long.MAX_VALUE);
            return run.fill(duration, Long.MAX_VALUE);
        }
    }

    /** Of what was put in that time before. */
    double takesASecond(Callable<QueueClient> clients, Duration duration) throws Exception {
        try (Run run = new Run(clients)) {
            run.fill(duration, Long.MAX_VALUE);
            run.drain();
            run.fill(duration, Long.MAX_VALUE);
            return run.drain();
        }
    }

    /** Queues of its own, which it deletes when it is closed. */
    final class Run implements AutoCloseable {

        private final QueueClient producer;
        private final QueueClient consumer;
        private final List<String> names = new ArrayList<>();
        private final List<AutoCloseable> consuming = new ArrayList<>();
        private final Deque<Future<?>> unconfirmed = new ArrayDeque<>();
        private final long[] next = new long[queues];
        private final AtomicLong received = new AtomicLong();
        private volatile @Nullable Thread waiter;
        private volatile @Nullable String fault;
        private long sent;

        Run(Callable<QueueClient> clients) throws Exception {
            producer = clients.call();
            consumer = clients.call();
            String prefix = Integer.toHexString(ThreadLocalRandom.current().nextInt(1 << 20, 1 << 24));
            for (int i = 0; i < queues; i++) {
                names.add(prefix + "-" + i);
                next[i] = i;
                producer.create(names.get(i));
            }
        }

        private int noiseOf(long number) {
            return (int) (number * size % (NOISE.length - size));
        }

        private void put() throws Exception {
            byte[] body = Arrays.copyOfRange(NOISE, noiseOf(sent), noiseOf(sent) + size);
            unconfirmed.add(producer.put(
                    names.get((int) (sent % queues)),
                    ByteBuffer.wrap(body).putLong(0, sent++).array()));
            awaitConfirmed(inFlight - 1);
        }

        private void awaitConfirmed(int mostLeft) throws Exception {
            while (unconfirmed.size() > mostLeft) {
                unconfirmed.remove().get(LONGEST_SILENCE.toNanos(), TimeUnit.NANOSECONDS);
            }
        }

        void startConsuming() throws Exception {
            for (int i = 0; i < queues; i++) {
                int queue = i;
                consuming.add(consumer.consume(names.get(i), inFlight, body -> check(queue, body)));
            }
        }

        private void check(int queue, ByteBuffer body) {
            long number = next[queue];
            next[queue] += queues;
            int rest = size - Long.BYTES;
            boolean right = body.remaining() == size
                    && body.getLong(body.position()) == number
                    && body.slice(body.position() + Long.BYTES, rest)
                            .equals(ByteBuffer.wrap(NOISE, noiseOf(number) + Long.BYTES, rest));
            if (!right && fault == null) {
                fault = "Message %d was lost, damaged, repeated or out of order.".formatted(number);
            }
            received.incrementAndGet();
            if (inFlight == 1) {
                LockSupport.unpark(waiter);
            }
        }

        private void awaitReceived(long count) {
            waiter = Thread.currentThread();
            long before = -1;
            long deadline = 0;
            for (long got = received.get(); got < count && fault == null; got = received.get()) {
                deadline = got == before ? deadline : System.nanoTime() + LONGEST_SILENCE.toNanos();
                before = got;
                if (deadline - System.nanoTime() < 0) {
                    throw new IllegalStateException("Only %d of %d messages arrived.".formatted(got, count));
                }
                LockSupport.parkNanos(PAUSE_NANOS);
            }
            if (fault != null) {
                throw new IllegalStateException(fault);
            }
        }

        double flow(Duration duration) throws Exception {
            long before = sent;
            long started = System.nanoTime();
            while (System.nanoTime() - started < duration.toNanos()) {
                for (int i = 0; i < Math.max(1, inFlight / LEAD); i++) {
                    put();
                }
                awaitReceived(sent - (inFlight - 1L) * LEAD);
            }
            awaitConfirmed(0);
            awaitReceived(sent);
            return rate(sent - before, started);
        }

        double fill(Duration longest, long most) throws Exception {
            long before = sent;
            long started = System.nanoTime();
            while (sent - before < most && (sent % LEAD != 0 || System.nanoTime() - started < longest.toNanos())) {
                put();
            }
            awaitConfirmed(0);
            return rate(sent - before, started);
        }

        double drain() throws Exception {
            long count = sent - received.get();
            long started = System.nanoTime();
            startConsuming();
            awaitReceived(sent);
            double rate = rate(count, started);
            stopConsuming();
            return rate;
        }

        private static double rate(long count, long started) {
            return count * 1e9 / (System.nanoTime() - started);
        }

        private void stopConsuming() throws Exception {
            for (AutoCloseable each : consuming) {
                each.close();
            }
            consuming.clear();
        }

        @Override
        public void close() throws Exception {
            try (producer) {
                stopConsuming();
                consumer.close();
                for (String name : names) {
                    producer.delete(name);
                }
            }
        }
    }
}
