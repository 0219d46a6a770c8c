package io.waypost.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.benchmarks.Tables.Side;
import io.waypost.cli.internal.load.Load;
import io.waypost.client.Waypost;
import io.waypost.harness.Distribution;
import io.waypost.harness.KafkaCluster;
import io.waypost.harness.Program;
import io.waypost.message.Message;
import io.waypost.text.TextFiles;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.internals.AppInfoParser;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts the distribution and NATS, measures each in turn, round after round, and prints medians and ratios. */
@Command(
        name = "benchmarks/run",
        description =
                "Measures Waypost beside nats-server, Mosquitto, Artemis and event-ruler. Exits 1 if a ratio falls short.",
        showDefaultValues = true)
public final class Comparison implements Callable<Integer> {

    private static final String IDLE = "idle connections";

    private static final String BACKLOG = "queue backlog";
    private static final String ALLOCATION = "allocation";
    private static final int MOST_ALLOCATED_BYTES = 16;

    @Option(names = "--rounds", description = "Measurements of each system in each scenario.")
    private int rounds = 5;

    @Option(names = "--millis", description = "The length of a measurement, and of the warm-up before it.")
    private int millis = 3000;

    @Option(names = "--idle", description = "The connections in the scenario \"idle connections\".")
    private int idle = 10_000;

    @Option(names = "--backlog", description = "The messages in the scenario \"queue backlog\".")
    private long backlog = 10_000_000;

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
    private final Map<String, String> environment = new HashMap<>(Map.of("WAYPOST_PASSWORD", password));

    Comparison(PrintWriter out) {
        this.out = out;
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Comparison(new PrintWriter(System.out, true, UTF_8))).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        boolean needsHub = Stream.of(
                                Scenario.ALL,
                                Scenario.FILTERED,
                                Scenario.QUEUES,
                                Scenario.FACES,
                                Scenario.ONE_LINK,
                                Scenario.THREE_LINKS,
                                Scenario.MQTT,
                                Scenario.MQTT_BESIDE_NATS,
                                Scenario.TLS,
                                Scenario.INSIDE,
                                Scenario.TRANSPORTS)
                        .anyMatch(scenarios -> !tables().chosen(scenarios).isEmpty())
                || Stream.of(IDLE, BACKLOG, ALLOCATION, Watching.NAME).anyMatch(only.asPredicate());
        boolean met = !needsHub || compareHubs();
        met &= tables().chosen(Scenario.KAFKA).isEmpty() || compareOnKafka();
        met &= Survey.jobs(only).isEmpty() || survey();
        met &= new FilterComparison(out, only, rounds, millis, buildSeconds).run();
        return met ? 0 : 1;
    }

    private Tables tables() {
        return new Tables(out, only, rounds, millis, environment);
    }

    private boolean compareHubs() throws Exception {
        Path folder = Files.createTempDirectory("waypost-benchmark");
        try (NatsServer nats = new NatsServer(folder.resolve("nats"));
                Distribution hub = new Distribution(Distribution.archive(), folder.resolve("hub"))) {
            hub.set(
                    "io.waypost.dispatcher",
                    "listeners",
                    Stream.of("ka", "tcp", "udp")
                            .map(type -> type + ":127.0.0.1:" + Distribution.freePort())
                            .collect(Collectors.joining(", ")));
            hub.start();
            addUser(hub);
            InsideBundle.install(hub);
            out.printf(
                    "%s, %d cores, Java %s. Medians of %d rounds, with their range.%n",
                    NatsServer.version(),
                    Runtime.getRuntime().availableProcessors(),
                    Runtime.version().feature(),
                    rounds);
            String address = hub.address();
            boolean met =
                    tables().table(Scenario.ALL, address, "NATS", scenario -> List.of(new Side(scenario, nats.url())));
            met &= tables().table(
                            Scenario.FILTERED,
                            address,
                            "No filter",
                            scenario -> List.of(new Side(Scenario.UNFILTERED, address)));
            met &= tables().chosen(Scenario.QUEUES).isEmpty()
                    || compareQueues(address, nats, folder.resolve("artemis"));
            met &= tables().table(
                            Scenario.FACES, address, "Queue", scenario -> List.of(new Side(Scenario.QUEUED, address)));
            met &= tables().chosen(Scenario.MQTT).isEmpty() || compareMqtt(hub, folder.resolve("artemis-mqtt"));
            met &= compareInterfaces(hub, nats);
            met &= !only.matcher(Watching.NAME).find()
                    || new Watching(
                                    out,
                                    hub,
                                    new Target(address, password),
                                    6 * rounds,
                                    Duration.ofMillis(millis * 2L / 3))
                            .measure();
            met &= !only.matcher(IDLE).find() || measureIdle(hub);
            met &= !only.matcher(BACKLOG).find()
                    || new Backlog(out, hub, new Target(address, password), backlog, rounds).measure();
            met &= tables().table(
                            Scenario.TRANSPORTS,
                            scenario -> hub.address(scenario.name().substring(0, 3)),
                            "Over ka",
                            scenario -> List.of(new Side(scenario, address)));
            // Last, since the hub is no longer alone afterwards.
            met &= (tables().chosen(Scenario.ONE_LINK).isEmpty()
                            && tables().chosen(Scenario.THREE_LINKS).isEmpty())
                    || compareOverlays(hub, folder);
            return met;
        } finally {
            Program.run(new ProcessBuilder("rm", "-rf", folder.toString()), "");
        }
    }

    private boolean compareInterfaces(Distribution hub, NatsServer nats) throws InterruptedException {
        String address = hub.address();
        boolean met = tables().table(
                        Scenario.MQTT_BESIDE_NATS,
                        "tcp:127.0.0.1:" + hub.mqttPort(),
                        "NATS's own protocol",
                        scenario -> List.of(new Side(scenario, nats.url())));
        met &= tables().chosen(Scenario.TLS).isEmpty() || compareOverTls(hub);
        met &= tables().table(
                        Scenario.INSIDE,
                        "hub@" + address,
                        "postEvent | sendEvent",
                        scenario -> List.of(
                                new Side(scenario, "postEvent@" + address),
                                new Side(scenario, "sendEvent@" + address)));
        met &= !only.matcher(ALLOCATION).find() || measureAllocation(new Target(address, password));
        return met;
    }

    private boolean compareQueues(String hub, NatsServer nats, Path folder) throws IOException {
        try (ArtemisServer artemis = new ArtemisServer(folder)) {
            out.printf("%n%s. The ratio is to the faster peer.%n", artemis.version());
            return tables().table(
                            Scenario.QUEUES,
                            hub,
                            "JetStream | Artemis",
                            scenario -> List.of(new Side(scenario, nats.url()), new Side(scenario, artemis.url())));
        }
    }

    private boolean compareMqtt(Distribution hub, Path folder) throws IOException {
        int port = Distribution.freePort();
        try (ArtemisServer artemis = new ArtemisServer(folder);
                Program mosquitto = Distribution.startUntil(
                        " running", new ProcessBuilder(MqttLoad.MOSQUITTO.toString(), "-p", Integer.toString(port)))) {
            out.printf(
                    "%n%s, and %s. The ratio is to the faster peer.%n",
                    mosquitto.err().replaceFirst("(?s).*?(mosquitto version \\S+).*", "$1"), artemis.version());
            return tables().table(
                            Scenario.MQTT,
                            "tcp:127.0.0.1:" + hub.mqttPort(),
                            "Mosquitto | Artemis",
                            scenario -> List.of(
                                    new Side(scenario, "tcp:127.0.0.1:" + port), new Side(scenario, artemis.url())));
        }
    }

    /** Both have the same certificate. */
    private boolean compareOverTls(Distribution hub) {
        String address = "tls:localhost:" + Distribution.freePort();
        hub.shell("waypost:tls-setup localhost --listen " + address).output();
        environment.put(
                Target.AUTHORITY,
                new Installation(hub.etc()).certificateAuthority().toString());
        try (NatsServer nats = NatsServer.withTls(hub.etc().resolve("waypost-tls.pem"))) {
            return tables().table(
                            Scenario.TLS,
                            address,
                            "NATS over TLS",
                            scenario -> List.of(
                                    new Side(scenario, nats.url().replace("nats://127.0.0.1", "tls://localhost"))));
        }
    }

    /** It counts all that the hub's JVM allocates meanwhile. */
    private boolean measureAllocation(Target hub) throws InterruptedException {
        Load load = new Load(128, 1, 1);
        Duration duration = Duration.ofMillis(millis);
        load.deliveriesASecond(() -> hub.topics("bench"), duration, duration);
        Message before = hub.askInside(Message.EMPTY);
        load.deliveriesASecond(() -> hub.topics("bench"), duration, duration);
        Message after = hub.askInside(Message.EMPTY);
        double bytes = (double) (after.integer("allocated") - before.integer("allocated"))
                / (after.integer("sent") - before.integer("sent"));
        boolean met = bytes < MOST_ALLOCATED_BYTES;
        out.printf(
                Locale.ROOT,
                "%nAt saturation the hub allocates %.2f bytes a message. The target is under %d%s.%n",
                bytes,
                MOST_ALLOCATED_BYTES,
                met ? "" : ", missed");
        return met;
    }

    private boolean compareOnKafka() throws IOException {
        Path folder = Files.createTempDirectory("waypost-benchmark");
        try (KafkaCluster kafka = new KafkaCluster(folder.resolve("kafka"), 1);
                Distribution hub = new Distribution(Distribution.archive(), folder.resolve("hub"))) {
            hub.startOnKafka(kafka.servers(), "bench/#");
            addUser(hub);
            out.printf("%nKafka %s, one broker.%n", AppInfoParser.getVersion());
            return tables().table(
                            Scenario.KAFKA,
                            hub.address(),
                            "Kafka's own clients",
                            scenario -> List.of(new Side(scenario, KafkaOwnClient.SCHEME + kafka.servers())));
        } finally {
            Program.run(new ProcessBuilder("rm", "-rf", folder.toString()), "");
        }
    }

    /** On a hub of its own, since it restarts that. */
    private boolean survey() throws Exception {
        Path folder = Files.createTempDirectory("waypost-benchmark");
        try (Distribution hub = new Distribution(Distribution.archive(), folder)) {
            hub.keepAddress();
            for (String start : List.of("first start", "restart")) {
                hub.close();
                long launched = System.nanoTime();
                hub.start();
                out.printf(
                        Locale.ROOT,
                        "%nAt a %s the hub is ready in %.1f s, and has %d MiB of live heap.%n",
                        start,
                        (System.nanoTime() - launched) / 1e9,
                        IdleCost.liveHeap(hub) >> 20);
            }
            return Survey.run(out, hub, Survey.jobs(only));
        } finally {
            Program.run(new ProcessBuilder("rm", "-rf", folder.toString()), "");
        }
    }

    private boolean compareOverlays(Distribution hub, Path folder) {
        int firstPort = Distribution.freePort();
        int secondPort = Distribution.freePort();
        try (NatsServer first = NatsServer.routed(firstPort, secondPort);
                NatsServer second = NatsServer.routed(secondPort, firstPort);
                Chain chain = new Chain()) {
            second.awaitRoute();
            boolean met = true;
            for (List<Scenario> scenarios : List.of(Scenario.ONE_LINK, Scenario.THREE_LINKS)) {
                if (!tables().chosen(scenarios).isEmpty()) {
                    chain.extend(hub, folder, scenarios.equals(Scenario.ONE_LINK) ? 1 : 3, this::addUser);
                    met &= tables().table(
                                    scenarios,
                                    hub.address() + "," + chain.lastAddress(),
                                    "NATS, one route",
                                    scenario -> List.of(new Side(scenario, first.url() + "," + second.url())));
                }
            }
            return met;
        }
    }

    /** The user is neither the administrator nor allowed everything, so each message meets a real check. */
    private void addUser(Distribution hub) {
        Path file = hub.etc().resolve("bench.password");
        TextFiles.writeSecret(file, password);
        hub.shell(
                        "waypost:rule-add allow bench publish 'bench/#'",
                        "waypost:rule-add allow bench subscribe 'bench/#'",
                        "waypost:rule-add allow bench name 'bench/#'",
                        "waypost:rule-add allow bench send 'bench/#'",
                        "waypost:rule-add allow bench put 'bench/#'",
                        "waypost:rule-add allow bench take 'bench/#'",
                        "waypost:rule-add allow bench create 'bench/#'",
                        "waypost:rule-add allow bench tell 'bench/#'",
                        "waypost:rule-add allow bench call queue-delete",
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
}
