package io.waypost.benchmarks;

import io.waypost.harness.Distribution;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Times jobs that no peer is compared on, at a usual size and at ten times that. One whose time grows faster than it does is a fault. */
final class Survey {
    static final String NAME = "survey";
    private static final int TIMES = 10;

    /** Twice what is linear, since these are single runs on a noisy machine. */
    private static final double MOST_GROWTH = 2 * TIMES;

    /** A job, whose name has a {@code %,d} for its size. */
    record Job(String name, int usualSize, Work work) {}

    /** Prepares a job of that size, has the bench time it, and checks the outcome. */
    interface Work {
        void run(Workbench bench, int size) throws Exception;
    }

    private Survey() {}

    static List<Job> jobs(Pattern only) {
        return Stream.of(MessageJobs.ALL, CrowdJobs.ALL, ToolJobs.ALL)
                .flatMap(List::stream)
                .filter(job -> only.matcher(NAME + ", " + job.name).find())
                .toList();
    }

    static boolean run(PrintWriter out, Distribution hub, List<Job> jobs) throws Exception {
        out.printf("%n| Job | Time | At ten times the size | Growth |%n|---|---|---|---|%n");
        boolean met = true;
        for (Job job : jobs) {
            millis(hub, job, job.usualSize);
            double usual = millis(hub, job, job.usualSize);
            double large = millis(hub, job, TIMES * job.usualSize);
            boolean linear = large / usual <= MOST_GROWTH;
            out.printf(
                    Locale.ROOT,
                    "| " + job.name + " | %,.0f ms | %,.0f ms | %.1f%s |%n",
                    job.usualSize,
                    usual,
                    large,
                    large / usual,
                    linear ? "" : ", too much");
            met &= linear;
        }
        return met;
    }

    private static double millis(Distribution hub, Job job, int size) throws Exception {
        try (Workbench bench = new Workbench(hub)) {
            job.work.run(bench, size);
            return bench.nanos() / 1e6;
        }
    }
}
