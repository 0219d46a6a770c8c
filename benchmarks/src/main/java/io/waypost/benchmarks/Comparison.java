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
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts the distribution and NATS, measures each in turn, round after round, and prints medians and ratios. */
@Command(
        name = "benchmarks/run",
        description = "Measures Waypost beside nats-server. Exits 1 if a ratio falls short.",
        showDefaultValues = true)
public final class Comparison implements Callable<Integer> {

    @Option(names = "--rounds", description = "Measurements of each system in each scenario.")
    private int rounds = 5;

    @Option(names = "--millis", description = "The length of a measurement, and of the warm-up before it.")
    private int millis = 3000;

    @Option(names = "--idle", description = "The connections in the scenario \"idle connections\".")
    private int idle = 10_000;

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
    public Integer call() throws IOException {
        Path folder = Files.createTempDirectory("waypost-benchmark");
        try (NatsServer nats = new NatsServer();
                Distribution hub = new Distribution(Distribution.archive(), folder)) {
            hub.start();
            addUser(hub);
            out.printf(
                    "%s, %d cores, Java %s. Medians of %d rounds, with their range.%n%n",
                    NatsServer.version(),
                    Runtime.getRuntime().availableProcessors(),
                    Runtime.version().feature(),
                    rounds);
            out.println("| Load | Waypost | NATS | Ratio | Target |");
            out.println("|---|---|---|---|---|");
            boolean met = true;
            for (Scenario scenario : Scenario.ALL) {
                met &= !only.matcher(scenario.name()).find() || compare(scenario, hub.address(), nats.url());
            }
            met &= !only.matcher("idle connections").find() || measureIdle(hub);
            return met ? 0 : 1;
        } finally {
            Program.run(new ProcessBuilder("rm", "-rf", folder.toString()), "");
        }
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

    private boolean compare(Scenario scenario, String waypost, String nats) {
        Map<String, List<Double>> figures = new HashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (String address : round % 2 == 0 ? List.of(waypost, nats) : List.of(nats, waypost)) {
                figures.computeIfAbsent(address, none -> new ArrayList<>()).add(measure(scenario, address));
            }
        }
        List<Double> ours = requireNonNull(figures.get(waypost));
        List<Double> theirs = requireNonNull(figures.get(nats));
        double ratio = scenario.ratio(Scenario.median(ours), Scenario.median(theirs));
        boolean met = ratio >= scenario.target();
        out.printf(
                Locale.ROOT,
                "| %s | %s | %s | %.2f | %.1f%s |%n",
                scenario.name(),
                scenario.show(ours),
                scenario.show(theirs),
                ratio,
                scenario.target(),
                met ? "" : ", missed");
        return met;
    }

    private double measure(Scenario scenario, String address) {
        ProcessBuilder trial = Program.java(
                Trial.class,
                List.of(address, Integer.toString(Scenario.ALL.indexOf(scenario)), Integer.toString(millis)));
        trial.environment().put("WAYPOST_PASSWORD", password);
        return Double.parseDouble(Program.run(trial, "").output().strip());
    }
}
