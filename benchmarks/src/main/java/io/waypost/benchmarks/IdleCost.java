package io.waypost.benchmarks;

import io.waypost.client.Hub;
import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Measures the hub's heap for each client that is connected, listening under a name of its own, and doing nothing. */
record IdleCost(Distribution hub, Function<String, Hub> clients) {

    static final long TARGET_BYTES = 16 * 1024;

    long bytesForEachOf(int count) {
        long before = liveHeap(hub);
        List<Hub> idle = IntStream.range(0, count)
                .parallel()
                .mapToObj(number -> clients.apply("bench/" + number))
                .toList();
        try {
            idle.forEach(client -> client.listen(letter -> {}));
            long cost = (liveHeap(hub) - before) / count;
            if (!idle.stream().allMatch(Hub::isConnected)) {
                throw new IllegalStateException("Some of the idle clients lost their connection.");
            }
            return cost;
        } finally {
            idle.forEach(Hub::close);
        }
    }

    /** A class histogram follows a full collection, and ends with the total. */
    static long liveHeap(Distribution hub) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram = Program.run(
                        new ProcessBuilder(jcmd, "" + hub.server().pid(), "GC.class_histogram"), "")
                .output()
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }
}
