package io.waypost.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** Kafka brokers on loopback, each a process of its own from this class path. The first is also the controller. */
public final class KafkaCluster implements AutoCloseable {

    /** The password of the user {@code hub} on the listener that wants SASL. */
    public static final String PASSWORD = "secret";

    private final Path folder;
    private final List<String> javaOptions;
    private final List<Integer> ports;
    private final int saslPort = Distribution.freePort();
    private final Map<Integer, Program> running = new HashMap<>();

    /** Returns once all have started. */
    public KafkaCluster(Path folder, int brokers, String... javaOptions) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.javaOptions = List.of(javaOptions);
        this.ports = Stream.generate(Distribution::freePort).limit(brokers).toList();
        int controllerPort = Distribution.freePort();
        String id = Uuid.randomUuid().toString();
        for (int broker = 0; broker < brokers; broker++) {
            Files.writeString(settingsOf(broker), settings(broker, controllerPort));
            int status = StorageTool.execute(
                    new String[] {"format", "-t", id, "-c", settingsOf(broker).toString()},
                    new PrintStream(OutputStream.nullOutputStream(), true, UTF_8));
            if (status != 0) {
                throw new IOException("Could not format Kafka's folder.");
            }
            launch(broker);
        }
        awaitAll();
    }

    private Path settingsOf(int broker) {
        return folder.resolve(broker + ".properties");
    }

    /** Kafka's own topics have one partition, since making 50 of each takes seconds. */
    private String settings(int broker, int controllerPort) {
        String listeners = "PLAINTEXT://127.0.0.1:" + ports.get(broker)
                + (broker == 0
                        ? ",SASL_PLAINTEXT://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d".formatted(saslPort, controllerPort)
                        : "");
        return """
                node.id=%1$d
                process.roles=%2$s
                listeners=%3$s
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                controller.listener.names=CONTROLLER
                controller.quorum.voters=0@127.0.0.1:%4$d
                log.dirs=%5$s
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_plaintext.plain.sasl.jaas.config=%8$s required user_hub="%9$s";
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=%6$d
                share.coordinator.state.topic.num.partitions=1
                share.coordinator.state.topic.replication.factor=%6$d
                share.coordinator.state.topic.min.isr=%7$d
                """.formatted(
                        broker,
                        broker == 0 ? "broker,controller" : "broker",
                        listeners,
                        controllerPort,
                        folder.resolve("data-" + broker),
                        ports.size(),
                        Math.min(2, ports.size()),
                        PlainLoginModule.class.getName(),
                        PASSWORD);
    }

    private void launch(int broker) {
        ProcessBuilder java =
                Program.java(Kafka.class, List.of(settingsOf(broker).toString()));
        java.command().addAll(1, javaOptions);
        java.command().add(1, "-Xmx768m");
        running.put(broker, new Program(java));
    }

    private void awaitAll() {
        long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
        try (Admin admin = admin()) {
            while (admin.describeCluster()
                            .nodes()
                            .toCompletionStage()
                            .toCompletableFuture()
                            .join()
                            .size()
                    < running.size()) {
                if (System.nanoTime() - deadline > 0) {
                    throw new IllegalStateException("Kafka has not started.");
                }
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
        } catch (RuntimeException e) {
            String errors = running.values().stream().map(Program::err).collect(Collectors.joining());
            close();
            throw new IllegalStateException(errors, e);
        }
    }

    public Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", servers()));
    }

    public String servers() {
        return ports.stream().map(port -> "127.0.0.1:" + port).collect(Collectors.joining(","));
    }

    /** The first broker's listener that wants SASL. */
    public String saslServer() {
        return "127.0.0.1:" + saslPort;
    }

    /** With SIGKILL. */
    public void kill(int broker) {
        try (Program program = requireNonNull(running.remove(broker))) {
            program.kill();
        }
    }

    public void restart(int broker) {
        launch(broker);
        awaitAll();
    }

    @Override
    public void close() {
        List.copyOf(running.keySet()).forEach(this::kill);
    }
}
