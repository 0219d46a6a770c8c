package io.waypost.benchmarks;

import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A {@code nats-server} with its default settings, on a free loopback port. */
final class NatsServer implements AutoCloseable {

    private final int port = Distribution.freePort();
    private final Program process;

    /** JetStream keeps its files in that folder. */
    NatsServer(Path folder) {
        this("-js", "-sd", folder.toString());
    }

    /** One of a cluster, whose routes it takes on the first port, and makes to the second. */
    static NatsServer routed(int own, int other) {
        return new NatsServer(
                "--cluster_name",
                "bench",
                "--cluster",
                "nats://127.0.0.1:" + own,
                "--routes",
                "nats://127.0.0.1:" + other);
    }

    /** The file has the certificate and its key. */
    static NatsServer withTls(Path pem) {
        return new NatsServer("--tls", "--tlscert", pem.toString(), "--tlskey", pem.toString());
    }

    void awaitRoute() {
        awaitRemark("Route connection created");
    }

    private NatsServer(String... options) {
        List<String> command = new ArrayList<>(List.of(executable(), "-a", "127.0.0.1", "-p", Integer.toString(port)));
        command.addAll(List.of(options));
        process = new Program(new ProcessBuilder(command));
        awaitRemark("Server is ready");
    }

    private void awaitRemark(String remark) {
        while (!process.err().contains(remark)) {
            if (!process.isAlive()) {
                throw new IllegalStateException("nats-server did not start: " + process.err());
            }
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
    }

    /** Debian puts it in /usr/sbin, which is not on every user's path. */
    private static String executable() {
        return Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":"))
                .map(folder -> Path.of(folder, "nats-server"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException("Install nats-server, as with: apt-get install nats-server"))
                .toString();
    }

    static boolean isInstalled() {
        try {
            return !executable().isEmpty();
        } catch (IllegalStateException e) {
            return false;
        }
    }

    static String version() {
        return Program.run(new ProcessBuilder(executable(), "--version"), "")
                .output()
                .strip()
                .replace(":", "");
    }

    String url() {
        return "nats://127.0.0.1:" + port;
    }

    @Override
    public void close() {
        process.close();
    }
}
