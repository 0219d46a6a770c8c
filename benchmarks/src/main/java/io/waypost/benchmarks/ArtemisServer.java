package io.waypost.benchmarks;

import static java.util.Objects.requireNonNull;

import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;

/** An Artemis broker in a JVM of its own, on a free loopback port, with its default journal, which syncs. */
public final class ArtemisServer implements AutoCloseable {

    private static final String LIBRARY = "libartemis-native-64.so";
    private static final String READY = "ready, with journal ";

    private final String url = "tcp://127.0.0.1:" + Distribution.freePort();
    private final Program process;

    ArtemisServer(Path folder) throws IOException {
        ProcessBuilder command = Program.java(ArtemisServer.class, List.of(url, folder.toString()));
        command.command().add(1, "-Djava.library.path=" + unpackNativeLibrary(folder));
        process = new Program(command);
        while (!process.out().contains(READY)) {
            if (!process.isAlive()) {
                throw new IllegalStateException("Artemis did not start: " + process.err());
            }
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
    }

    /** With that and libaio, Artemis uses its fastest journal. */
    private static Path unpackNativeLibrary(Path folder) throws IOException {
        try (InputStream library =
                requireNonNull(ArtemisServer.class.getResourceAsStream("/lib/linux-x86_64/" + LIBRARY))) {
            Files.copy(library, Files.createDirectories(folder).resolve(LIBRARY));
        }
        return folder;
    }

    /** Takes the address and the folder. */
    public static void main(String[] arguments) throws Exception {
        ConfigurationImpl configuration = new ConfigurationImpl();
        configuration.setBrokerInstance(new File(arguments[1]));
        configuration.setSecurityEnabled(false).addAcceptorConfiguration("core", arguments[0]);

        ActiveMQServer server =
                new EmbeddedActiveMQ().setConfiguration(configuration).start().getActiveMQServer();
        System.out.println(
                "Artemis " + server.getVersion().getFullVersion() + " " + READY + configuration.getJournalType());
        Thread.currentThread().join();
    }

    String version() {
        return process.out()
                .lines()
                .filter(line -> line.contains(READY))
                .findFirst()
                .orElseThrow()
                .replace(READY, "with journal ");
    }

    String url() {
        return url;
    }

    @Override
    public void close() {
        process.close();
    }
}
