package io.waypost.benchmarks;

import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A {@code nats-server} with JetStream and its default settings, on a free loopback port. */
final class NatsServer implements AutoCloseable {

    private final int port = Distribution.freePort();
    private final Program process;

    /** JetStream keeps its files in that folder. */
    NatsServer(Path folder) {
        process = new Program(new ProcessBuilder(
                executable(), "-a", "127.0.0.1", "-p", Integer.toString(port), "-js", "-sd", folder.toString()));
        while (!process.err().contains("Server is ready")) {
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
