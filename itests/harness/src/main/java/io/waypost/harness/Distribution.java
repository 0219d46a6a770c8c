package io.waypost.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An unpacked Karaf, with free ports and no remote repository, driven through its own scripts. */
public final class Distribution implements AutoCloseable {

    private static final int LOWEST_PORT = 10_000;
    private static final int LOWEST_SYSTEM_PORT = 32_768;
    private static final Set<Integer> GIVEN_PORTS = ConcurrentHashMap.newKeySet();

    private final Path home;
    private final int helloPort = freePort();
    private @Nullable Program server;

    /** Unpacks an archive into a folder. */
    public Distribution(Path archive, Path home) {
        this.home = home;
        try {
            Files.createDirectories(home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Program.run(
                        new ProcessBuilder(
                                "tar", "-xzf", archive.toString(), "-C", home.toString(), "--strip-components", "1"),
                        "")
                .output();
        set("org.apache.karaf.shell", "sshHost", "127.0.0.1");
        set("org.apache.karaf.shell", "sshPort", freePort());
        set("org.apache.karaf.management", "rmiRegistryPort", freePort());
        set("org.apache.karaf.management", "rmiServerPort", freePort());
        set("org.ops4j.pax.url.mvn", "org.ops4j.pax.url.mvn.offline", true);
        set("org.ops4j.pax.url.mvn", "org.ops4j.pax.url.mvn.localRepository", home.resolve("empty-repository"));
        set("io.waypost.dispatcher", "listeners", "ka:127.0.0.1:0");
        set("io.waypost.mqtt", "listeners", "tcp:127.0.0.1:0");
        set("io.waypost.console", "listeners", "tcp:127.0.0.1:0");
        set("io.waypost.hello", "port", helloPort);
    }

    /** The archive that the build made. */
    public static Path archive() {
        return Path.of(System.getProperty("waypost.archive"));
    }

    /** Never the same one twice, and none from the range where the system picks, since its user binds it only seconds later. */
    public static int freePort() {
        return ThreadLocalRandom.current()
                .ints(1000, LOWEST_PORT, LOWEST_SYSTEM_PORT)
                .filter(port -> GIVEN_PORTS.add(port) && isFree(port))
                .findFirst()
                .orElseThrow();
    }

    public static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    public Path etc() {
        return home.resolve("etc");
    }

    public int helloPort() {
        return helloPort;
    }

    public Path home() {
        return home;
    }

    /** Edits a configuration file as an operator would. */
    public void set(String pid, String key, Object value) {
        Path file = etc().resolve(pid + ".cfg");
        try {
            String others = Files.exists(file)
                    ? Files.readString(file).replaceAll("(?m)^" + Pattern.quote(key) + " *=.*\\n", "")
                    : "";
            Files.writeString(file, others + "\n" + key + " = " + value + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts Karaf in a 512 MiB heap, and does not wait. */
    public void launch() {
        ProcessBuilder karaf = script("karaf", "server");
        karaf.environment().put("KARAF_EXEC", "exec");
        karaf.environment().merge("EXTRA_JAVA_OPTS", "-Xmx512m", (given, heap) -> given + " " + heap);
        server = new Program(karaf);
    }

    /** Starts the hub, and waits until it is ready. */
    public void start() {
        launch();
        waypost("status", "--wait").output();
    }

    /** Starts the hub with those queues on Kafka. */
    public void startOnKafka(String servers, String queues) {
        set("io.waypost.kafka", "bootstrap.servers", servers);
        set("io.waypost.queue", "externalQueues", queues);
        start();
        shell("feature:install waypost-queue-kafka").output();
    }

    /** Ends Karaf with SIGKILL, and waits until it has gone. */
    public void kill() {
        server().kill();
        close();
    }

    /** Gives the hub an address that outlasts its restarts. */
    public void keepAddress() {
        set("io.waypost.dispatcher", "listeners", "ka:127.0.0.1:" + freePort());
    }

    public Path store() {
        return home.resolve("waypost-data/store");
    }

    public Program server() {
        return requireNonNull(server, "It is not running.");
    }

    public String address() {
        return address("");
    }

    /** That of the first listener of a type. */
    public String address(String type) {
        return addresses("hub").stream()
                .filter(address -> address.startsWith(type))
                .findFirst()
                .orElseThrow();
    }

    public int mqttPort() {
        return Integer.parseInt(addresses("mqtt").get(0).replaceFirst(".*:", ""));
    }

    public String consoleUrl() {
        return addresses("console").getFirst().replace("tcp:", "http://").replace("tls:", "https://") + "/";
    }

    public List<String> addresses(String protocol) {
        try {
            return Files.readAllLines(etc().resolve("waypost-%s.addresses".formatted(protocol)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public ProcessBuilder script(String name, String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(home.resolve("bin").resolve(name).toString()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    public Program.Result waypost(String... arguments) {
        return Program.run(script("waypost", arguments), "");
    }

    /** Starts a program, and waits until it says that on standard error, or has ended. */
    public static Program startUntil(String remark, ProcessBuilder command) {
        Program program = new Program(command);
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (!program.err().contains(remark) && program.isAlive() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
        return program;
    }

    public String log() throws IOException {
        return Files.readString(home.resolve("data/log/karaf.log"));
    }

    /** Runs commands in Karaf's shell, waiting for its SSH server if need be. */
    public Program.Result shell(String... commands) {
        Supplier<Program.Result> client =
                () -> Program.run(script("client", "-b", "-r", "60", "-d", "1"), String.join("\n", commands));
        Program.Result first = client.get();
        // The client says so only before it has logged in, so no command has run.
        return first.err().strip().equals("Session is closed") ? client.get() : first;
    }

    /** Has this hub dial another, as a new user of that one, and returns what the shell says. */
    public String linkTo(Distribution other, String address, int cost) {
        String user = "link-" + UUID.randomUUID();
        Path password = etc().resolve(user);
        try {
            Files.writeString(password, UUID.randomUUID().toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        other.shell("waypost:user-add %s --role hub --password-file '%s'".formatted(user, password))
                .output();
        String name = other.waypost("status")
                .output()
                .lines()
                .findFirst()
                .orElseThrow()
                .split("[ ,]+", -1)[1];
        String authority =
                address.startsWith("tls:") ? " --ca '%s'".formatted(other.etc().resolve("waypost-ca.pem")) : "";
        return shell("waypost:hub-connect %s %s %d --user %s --password-file '%s'%s"
                        .formatted(name, address, cost, user, password, authority))
                .output();
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
            server = null;
        }
    }
}
