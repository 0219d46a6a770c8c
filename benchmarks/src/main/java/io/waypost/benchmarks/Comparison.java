package io.waypost.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.waypost.client.Waypost;
import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts the distribution and NATS, measures each in turn, round after round, and prints medians and ratios. */
@Command(
        name = "benchmarks/run",
        description = "Measures Waypost beside nats-server and event-ruler. Exits 1 if a ratio falls short.",
        showDefaultValues = true)
public final class Comparison implements Callable<Integer> {

    private static final String IDLE = "idle connections";

    /** One system under one load. */
    private record Side(Scenario scenario, String address) {}

    @Option(names = "--rounds", description = "Measurements of each system in each scenario.")
    private int rounds = 5;

    @Option(names = "--millis", description = "The length of a measurement, and of the warm-up before it.")
    private int millis = 3000;

    @Option(names = "--idle", description = "The connections in the scenario \"idle connections\".")
    private int idle = 10_000;

    @Option(names = "--build-seconds", description = "How long a matcher may take to add its filters.")
    private int buildSeconds = 100;

    @Option(names = "--only", paramLabel = "REGEX", description = "Runs the scenarios whose names hold a match.")
    private Pattern only = Pattern.compile("");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private final PrintWriter out;
    private final String password = UUID.randomUUID().toString();

    Comparison(PrintWriter out) {
        this.out = out;
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Comparison(new PrintWriter(System.out, true, UTF_8))).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, RunnerException {
        boolean met = (chosen(Scenario.ALL).isEmpty()
                        && chosen(Scenario.FILTERED).isEmpty()
                        && !only.matcher(IDLE).find())
                || compareHubs();
        met &= new FilterComparison(out, only, rounds, millis, buildSeconds).run();
        return met ? 0 : 1;
    }

    private boolean compareHubs() throws IOException {
        Path folder = Files.createTempDirectory("waypost-benchmark");
        try (NatsServer nats = new NatsServer();
                Distribution hub = new Distribution(Distribution.archive(), folder)) {
            hub.start();
            addUser(hub);
            out.printf(
                    "%s, %d cores, Java %s. Medians of %d rounds, with their range.%n",
                    NatsServer.version(),
                    Runtime.getRuntime().availableProcessors(),
                    Runtime.version().feature(),
                    rounds);
            boolean met = table(Scenario.ALL, hub.address(), "NATS", scenario -> new Side(scenario, nats.url()));
            met &= table(
                    Scenario.FILTERED,
                    hub.address(),
                    "No filter",
                    scenario -> new Side(Scenario.UNFILTERED, hub.address()));
            met &= !only.matcher(IDLE).find() || measureIdle(hub);
            return met;
        } finally {
            Program.run(new ProcessBuilder("rm", "-rf", folder.toString()), "");
        }
    }

    private List<Scenario> chosen(List<Scenario> scenarios) {
        return scenarios.stream()
                .filter(scenario -> only.matcher(scenario.name()).find())
                .toList();
    }

    private boolean table(List<Scenario> scenarios, String hub, String otherName, Function<Scenario, Side> other) {
        if (!chosen(scenarios).isEmpty()) {
            out.printf("%n| Load | Waypost | %s | Ratio | Target |%n|---|---|---|---|---|%n", otherName);
        }
        boolean met = true;
        for (Scenario scenario : chosen(scenarios)) {
            met &= compare(new Side(scenario, hub), other.apply(scenario));
        }
        return met;
    }

    /** The user is neither the administrator nor allowed everything, so each message meets a real check. */
    private void addUser(Distribution hub) throws IOException {
        Path file = Files.writeString(hub.etc().resolve("bench.password"), password);
        hub.shell(
                        "waypost:rule-add allow bench publish 'bench/#'",
                        "waypost:rule-add allow bench subscribe 'bench/#'",
                        "waypost:rule-add allow bench name 'bench/#'",
                        "waypost:rule-add allow bench send 'bench/#'",
                        "waypost:rule-add deny bench '*' 'bench/secret/#'",
                        "waypost:user-add %s --role bench --password-file '%s'".formatted(Trial.USER, file))
                .output();
    }

    private boolean measureIdle(Distribution hub) {
        long bytes = new IdleCost(
                        hub,
                        name -> Waypost.client(name).login(Trial.USER, password).connect(hub.address()))
                .bytesForEachOf(idle);
        boolean met = bytes <= IdleCost.TARGET_BYTES;
        out.printf(
                Locale.ROOT,
                "%n%,d idle connections take %.1f KiB of the hub's heap each. The target is at most %d%s.%n",
                idle,
                bytes / 1024.0,
                IdleCost.TARGET_BYTES / 1024,
                met ? "" : ", missed");
        return met;
    }

    private boolean compare(Side waypost, Side other) {
        Map<Side, List<Double>> figures = new HashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (Side side : round % 2 == 0 ? List.of(waypost, other) : List.of(other, waypost)) {
                figures.computeIfAbsent(side, none -> new ArrayList<>()).add(measure(side));
            }
        }
        Scenario scenario = waypost.scenario;
        List<Double> ours = requireNonNull(figures.get(waypost));
        List<Double> theirs = requireNonNull(figures.get(other));
        double ratio = scenario.ratio(Scenario.median(ours), Scenario.median(theirs));
        boolean met = ratio >= scenario.target();
        out.printf(
                Locale.ROOT,
                "| %s | %s | %s | %.2f | %.2f%s |%n",
                scenario.name(),
                scenario.show(ours),
                scenario.show(theirs),
                ratio,
                scenario.target(),
                met ? "" : ", missed");
        return met;
    }

    private double measure(Side side) {
        ProcessBuilder trial =
                Program.java(Trial.class, List.of(side.address, side.scenario.name(), Integer.toString(millis)));
        trial.environment().put("WAYPOST_PASSWORD", password);
        return Double.parseDouble(Program.run(trial, "").output().strip());
    }
}
