package io.waypost.benchmarks;

import io.waypost.cli.internal.load.LoadClient;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/**
 * Many publishers that take turns at a steady rate, and one subscriber. Latency counts from when a message was due, so a system that holds up
 * its publisher is not spared the wait.
 */
record PacedLoad(int size, int publishers, int rate) {
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    Histogram latencyNanos(Supplier<LoadClient> clients, Duration warmUp, Duration duration)
            throws InterruptedException {
        List<LoadClient> senders = Stream.generate(clients).limit(publishers).toList();
        try (LoadClient subscriber = clients.get()) {
            String prefix = "bench" + subscriber.separator()
                    + UUID.randomUUID().toString().substring(0, 4) + subscriber.separator();
            List<String> topics = IntStream.range(0, publishers)
                    .mapToObj(number -> prefix + number)
                    .toList();
            Arrivals arrivals = new Arrivals();
            subscriber.subscribe(topics, arrivals);

            long sent = 0;
            Histogram latency = new Histogram(3);
            for (Duration phase : List.of(warmUp, duration)) {
                sent = publish(senders, topics, sent, phase);
                if (!arrivals.count.tryAcquire(count(phase), LONGEST_SILENCE.toSeconds(), TimeUnit.SECONDS)) {
                    throw new IllegalStateException("A message was lost, damaged or out of order.");
                }
                latency = arrivals.latency.getIntervalHistogram();
            }
            return latency;
        } finally {
            senders.forEach(LoadClient::close);
        }
    }

    private int count(Duration phase) {
        return (int) (phase.toMillis() * rate / 1000);
    }

    /** Returns the next number. */
    private long publish(List<LoadClient> senders, List<String> topics, long first, Duration phase) {
        long start = System.nanoTime();
        for (long number = first; number < first + count(phase); number++) {
            long due = start + (number - first) * TimeUnit.SECONDS.toNanos(1) / rate;
            while (due - System.nanoTime() > 0) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            int turn = (int) (number % publishers);
            senders.get(turn)
                    .publish(
                            topics.get(turn),
                            ByteBuffer.allocate(size)
                                    .putLong(number)
                                    .putLong(due)
                                    .array());
        }
        return first + count(phase);
    }

    /** Counts only the message that is next of its publisher. */
    private final class Arrivals implements Consumer<ByteBuffer> {
        final Semaphore count = new Semaphore(0);
        final Recorder latency = new Recorder(3);
        private final long[] next = LongStream.range(0, publishers).toArray();

        @Override
        public void accept(ByteBuffer body) {
            long number = body.getLong(0);
            int turn = (int) (number % publishers);
            if (body.remaining() == size && number == next[turn]) {
                next[turn] += publishers;
                latency.recordValue(System.nanoTime() - body.getLong(Long.BYTES));
                count.release();
            }
        }
    }
}
