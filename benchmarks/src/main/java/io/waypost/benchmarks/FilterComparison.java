package io.waypost.benchmarks;

import static java.util.Objects.requireNonNull;

import io.waypost.benchmarks.FilterBenchmark.Side;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link FilterBenchmark} for each family and size, each side in a JVM of its own, and prints medians and ratios. */
record FilterComparison(PrintWriter out, Pattern only, int rounds, int millis, int buildSeconds) {

    private static final List<Integer> SIZES = List.of(1_000, 10_000, 100_000, 1_000_000);
    private static final int MOST_GROWTH = 10;
    private static final int MOST_BYTES = 600;

    private static String name(Family family, int size) {
        return String.format(Locale.ROOT, "filters: %s, %,d", family.label, size);
    }

    /** Returns whether every target was met. */
    boolean run() throws RunnerException {
        if (Stream.of(Family.values())
                .flatMap(family -> SIZES.stream().map(size -> name(family, size)))
                .anyMatch(only.asPredicate())) {
            out.printf(
                    "%n| Events a second | Matches | Waypost | From JSON | event-ruler | Ratio | Target |%n|---|---|---|---|---|---|---|%n");
        }
        Map<Integer, Double> mixed = new HashMap<>();
        boolean met = true;
        for (Family family : Family.values()) {
            boolean rulerBuilds = family.compared;
            for (int size : SIZES) {
                if (only.matcher(name(family, size)).find()) {
                    double ours = measure(family, size, Side.WAYPOST).orElseThrow();
                    Optional<Double> theirs = rulerBuilds ? measure(family, size, Side.RULER) : Optional.empty();
                    rulerBuilds = theirs.isPresent();
                    met &= print(family, size, ours, theirs);
                    mixed.compute(size, (key, old) -> family == Family.MIXED ? (Double) ours : old);
                }
            }
        }
        return printScaling(mixed) && met;
    }

    private boolean print(Family family, int size, double ours, Optional<Double> theirs) throws RunnerException {
        int target = family == Family.MIXED && size == 10_000 ? 100 : 2;
        boolean met = theirs.map(rate -> ours / rate >= target).orElse(true);
        out.printf(
                Locale.ROOT,
                "| %s | %.1f | %s | %s | %s | %s | %s |%n",
                name(family, size),
                matchesAnEvent(family, size),
                show(ours),
                family.compared ? show(measure(family, size, Side.WAYPOST_JSON).orElseThrow()) : "",
                theirs.map(FilterComparison::show).orElse(family.compared ? "not built" : ""),
                theirs.map(rate -> String.format(Locale.ROOT, ours / rate < 100 ? "%.1f" : "%,.0f", ours / rate))
                        .orElse(""),
                theirs.isEmpty() ? "" : target + (met ? "" : ", missed"));
        return met;
    }

    private static String show(double rate) {
        if (rate >= 1e6) {
            return String.format(Locale.ROOT, "%.2f M", rate / 1e6);
        }
        return rate >= 1e3 ? String.format(Locale.ROOT, "%.1f k", rate / 1e3) : Long.toString(Math.round(rate));
    }

    private boolean printScaling(Map<Integer, Double> rates) {
        if (rates.isEmpty()) {
            return true;
        }
        int least = Collections.min(rates.keySet());
        int most = Collections.max(rates.keySet());
        double growth = requireNonNull(rates.get(least)) / requireNonNull(rates.get(most));
        long before = liveHeap();
        Contender built = build(Family.MIXED, most);
        long bytes;
        try {
            bytes = (liveHeap() - before) / most;
        } finally {
            Reference.reachabilityFence(built);
        }
        boolean met = growth <= MOST_GROWTH && bytes <= MOST_BYTES;
        out.printf(
                Locale.ROOT,
                "%nWith %s, an event costs %.1f times as much at %,d filters as at %,d, and a filter takes %d bytes. "
                        + "The targets are at most %d and %d%s.%n",
                Family.MIXED.label,
                growth,
                most,
                least,
                bytes,
                MOST_GROWTH,
                MOST_BYTES,
                met ? "" : ", missed");
        return met;
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static Contender build(Family family, int size) {
        Contender contender = Side.WAYPOST.create();
        AtomicInteger number = new AtomicInteger();
        family.filters(size).forEach(filter -> contender.add(number.getAndIncrement(), filter));
        return contender;
    }

    private static double matchesAnEvent(Family family, int size) {
        Contender contender = build(family, size);
        return family.events(size)
                .limit(family == Family.NEGATIONS ? 10 : 2000)
                .mapToInt(event -> contender.match(contender.encode(event)).size())
                .average()
                .orElseThrow();
    }

    /** Returns nothing if that side could not build its matcher in time. */
    private Optional<Double> measure(Family family, int size, Side side) throws RunnerException {
        TimeValue length = TimeValue.milliseconds(Math.max(1, millis / 5));
        try {
            return Optional.of(new Runner(new OptionsBuilder()
                            .include(FilterBenchmark.class.getName())
                            .param("family", family.name())
                            .param("side", side.name())
                            .param("size", Integer.toString(size))
                            .param("buildSeconds", Integer.toString(buildSeconds))
                            .forks(1)
                            .jvmArgs("-XX:MaxRAMPercentage=60")
                            .warmupIterations(5)
                            .warmupTime(length)
                            .measurementIterations(rounds)
                            .measurementTime(length)
                            .shouldFailOnError(true)
                            .verbosity(VerboseMode.SILENT)
                            .build())
                    .runSingle()
                    .getPrimaryResult()
                    .getStatistics()
                    .getPercentile(50));
        } catch (RunnerException e) {
            if (Stream.of(requireNonNull(e.getCause()).getSuppressed())
                    .anyMatch(cause -> FilterBenchmark.TOO_SLOW.equals(cause.getMessage()))) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
