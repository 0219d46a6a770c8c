package io.waypost.benchmarks;

import static java.util.Objects.requireNonNull;

import io.waypost.harness.Distribution;
import io.waypost.time.Ticker;
import java.io.File;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Measures what a long queue costs a hub: heap, time to start, speed of draining, and disk afterwards. */
record Backlog(PrintWriter out, Distribution hub, Target target, long count, int rounds) {

    private static final QueueLoad LOAD = new QueueLoad(128, 2000, 1);
    private static final Duration NO_LIMIT = Duration.ofDays(1);
    private static final Duration LONGEST_RECLAIM = Duration.ofMinutes(1);
    private static final int SHORT_DIVISOR = 20;
    private static final double MOST_START = 2;
    private static final double LEAST_DRAIN = 0.7;
    private static final double MOST_DISK = 0.05;

    /** The hub's address must outlast its restarts. Returns whether every target is met. */
    boolean measure() throws Exception {
        double emptyStart = startSeconds();
        long emptyHeap = IdleCost.liveHeap(hub);
        long emptyDisk = diskBytes();
        try (QueueLoad.Run run = LOAD.new Run(target::queues)) {
            run.fill(NO_LIMIT, count);
            long fullDisk = diskBytes() - emptyDisk;
            double fullStart = startSeconds();
            long fullHeap = IdleCost.liveHeap(hub);
            double shortDrain = shortDrain();
            double longDrain = run.drain();
            long drained = System.nanoTime();
            while (diskBytes() - emptyDisk > fullDisk * MOST_DISK
                    && System.nanoTime() - drained < LONGEST_RECLAIM.toNanos()) {
                LockSupport.parkNanos(Ticker.TICK.toNanos());
            }
            long left = Math.max(0, diskBytes() - emptyDisk);
            out.printf(
                    Locale.ROOT,
                    "%n| Backlog of 128 B | %,d messages | Otherwise | Ratio | Target |%n|---|---|---|---|---|%n",
                    count);
            out.printf(
                    Locale.ROOT,
                    "| Live heap after a start | %d MiB | %d MiB, empty | | in 512 MiB |%n",
                    fullHeap >> 20,
                    emptyHeap >> 20);
            boolean met = row(
                    "Start after SIGKILL",
                    "%.1f s".formatted(fullStart),
                    "%.1f s, empty".formatted(emptyStart),
                    fullStart / emptyStart,
                    MOST_START,
                    false);
            met &= row(
                    "Drain",
                    "%.2f M/s".formatted(longDrain / 1e6),
                    "%.2f M/s, of %,d".formatted(shortDrain / 1e6, count / SHORT_DIVISOR),
                    longDrain / shortDrain,
                    LEAST_DRAIN,
                    true);
            met &= row(
                    "Disk %.0f s after the drain".formatted((System.nanoTime() - drained) / 1e9),
                    (left >> 20) + " MiB",
                    (fullDisk >> 20) + " MiB, before it",
                    (double) left / fullDisk,
                    MOST_DISK,
                    false);
            return met;
        }
    }

    private boolean row(String name, String figure, String otherwise, double ratio, double bound, boolean isLeast) {
        boolean met = isLeast ? ratio >= bound : ratio <= bound;
        out.printf(
                Locale.ROOT,
                "| %s | %s | %s | %.2f | at %s %.2f%s |%n",
                name,
                figure,
                otherwise,
                ratio,
                isLeast ? "least" : "most",
                bound,
                met ? "" : ", missed");
        return met;
    }

    /** The first rounds warm the hub up, and do not count. */
    private double shortDrain() throws Exception {
        List<Double> rates = new ArrayList<>();
        try (QueueLoad.Run run = LOAD.new Run(target::queues)) {
            for (int round = 0; round < 2 * rounds; round++) {
                run.fill(NO_LIMIT, count / SHORT_DIVISOR);
                rates.add(run.drain());
            }
        }
        return Scenario.median(rates.subList(rounds, rates.size()));
    }

    private double startSeconds() {
        List<Double> seconds = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            hub.kill();
            long started = System.nanoTime();
            hub.start();
            seconds.add((System.nanoTime() - started) / 1e9);
        }
        return Scenario.median(seconds);
    }

    /** The ballast is made a moment after the first start, and never changes. */
    private long diskBytes() {
        return Stream.of(requireNonNull(hub.store().toFile().listFiles()))
                .filter(file -> !file.getName().equals("BALLAST"))
                .mapToLong(File::length)
                .sum();
    }
}
