package io.waypost.cli.internal;

import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.cli.internal.load.Load;
import io.waypost.cli.internal.load.LoadClient;
import io.waypost.cli.internal.load.WaypostLoadClient;
import io.waypost.message.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures a running hub. */
@Command(
        name = "bench",
        description = "Measures the hub's rate and latency on topics under bench/, checking every message.",
        footerHeading = "%nExample:%n",
        footer = "  bench --size 16 --subscribers 10")
final class Bench implements Verb {

    @Option(
            names = "--size",
            paramLabel = "BYTES",
            description = "Of each body, at least 8. Default: ${DEFAULT-VALUE}.")
    private int size = 128;

    @Option(
            names = "--subscribers",
            paramLabel = "N",
            description = "Each has its own connection. Default: ${DEFAULT-VALUE}.")
    private int subscribers = 1;

    @Option(names = "--topics", paramLabel = "N", description = "Published to in turn. Default: ${DEFAULT-VALUE}.")
    private int topics = 1;

    @Option(
            names = "--seconds",
            paramLabel = "SECONDS",
            description = "Of each measurement, after as long a warm-up. Default: 2.")
    private Duration duration = Duration.ofSeconds(2);

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        Load load = new Load(size, subscribers, topics);
        Supplier<LoadClient> clients = () -> new WaypostLoadClient(terminal.connect("waypost bench", Message.EMPTY));
        double rate = load.deliveriesASecond(clients, duration, duration);
        Histogram latency = new Load(size, 1, 1).latencyNanos(clients, duration, duration);
        Map<String, Object> row = Map.of(
                "bodyBytes",
                size,
                "subscribers",
                subscribers,
                "topics",
                topics,
                "deliveriesPerSecond",
                Math.round(rate),
                "p50Micros",
                latency.getValueAtPercentile(50) / 1000,
                "p99Micros",
                latency.getValueAtPercentile(99) / 1000);
        report.table(
                terminal,
                List.of(row),
                "bodyBytes",
                "subscribers",
                "topics",
                "deliveriesPerSecond",
                "p50Micros",
                "p99Micros");
    }
}
