package io.waypost.benchmarks;

import io.waypost.cli.internal.load.Load;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * One row of the comparison.
 *
 * @param target the least ratio that Waypost aims for, where more is better for it
 */
record Scenario(Load load, boolean latency, double target) {

    static final List<Scenario> ALL = List.of(
            rate(16, 1, 1, 2),
            rate(16, 10, 1, 2),
            rate(16, 100, 1, 2),
            rate(16, 1, 100_000, 2),
            rate(128, 1, 1, 2),
            rate(128, 10, 1, 2),
            rate(128, 100, 1, 2),
            rate(128, 1, 100_000, 2),
            rate(4096, 1, 1, 1.2),
            rate(4096, 10, 1, 1.2),
            new Scenario(new Load(128, 1, 1), true, 1));

    private static Scenario rate(int size, int subscribers, int topics, double target) {
        return new Scenario(new Load(size, subscribers, topics), false, target);
    }

    String name() {
        String shape = load.topics() > 1
                ? String.format(Locale.ROOT, "%,d topics", load.topics())
                : "1 to " + load.subscribers();
        return "%d B, %s".formatted(load.size(), latency ? "one at a time, p99" : shape);
    }

    double ratio(double waypost, double peer) {
        return latency ? peer / waypost : waypost / peer;
    }

    /** The median and the range. */
    String show(List<Double> figures) {
        String number = latency ? "%.0f" : "%.2f";
        double scale = latency ? 1e3 : 1e6;
        return String.format(
                Locale.ROOT,
                number + (latency ? " us (" : " M/s (") + number + " to " + number + ")",
                median(figures) / scale,
                Collections.min(figures) / scale,
                Collections.max(figures) / scale);
    }

    static double median(List<Double> figures) {
        List<Double> sorted = figures.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }
}
