package io.waypost.itests.karaf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.client.QueueConsumer;
import io.waypost.client.Waypost;
import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import io.waypost.message.Message;
import io.waypost.queued.QueueSettings;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The unpacked distribution, killed under load. {@code -Dwaypost.kills=100} does that more often. */
class CrashIT {

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int KILLS = Integer.getInteger("waypost.kills", 5);
    private static final int IN_FLIGHT = 500;

    @TempDir
    static Path folder;

    private static Distribution hub;

    @BeforeAll
    static void start() {
        hub = new Distribution(Distribution.archive(), folder.resolve("hub"));
        hub.keepAddress();
        hub.start();
    }

    @AfterAll
    static void stop() {
        hub.close();
    }

    private static Hub connect(String name) {
        return Waypost.client(name)
                .login("admin", new Installation(hub.etc()).administratorPassword())
                .timeout(PATIENCE)
                .connect(hub.address());
    }

    private static int numberOf(Message message) {
        return (int) message.integer("n");
    }

    /** Checks that they rise, so that none is there twice. */
    private static BitSet storedIn(MessageQueue queue) {
        BitSet stored = new BitSet();
        queue.browse().map(entry -> numberOf(entry.message())).forEach(number -> {
            assertThat(number).isGreaterThanOrEqualTo(stored.length());
            stored.set(number);
        });
        return stored;
    }

    @Test
    void everyConfirmedMessageIsThereOnceAndInOrderAfterKillsAtRandomMoments() throws IOException {
        Random random = new Random(1);
        try (Hub producer = connect("producer");
                Hub publisher = connect("publisher");
                Hub worker = connect("worker")) {
            producer.queue("bound").bind("events");
            producer.queue("worked").create(QueueSettings.DEFAULTS.maxAttempts(0));
            BitSet seen = new BitSet();
            AtomicInteger unannouncedRepeats = new AtomicInteger();
            QueueConsumer consumer = worker.queue("worked").consume(job -> {
                unannouncedRepeats.addAndGet(seen.get(numberOf(job.message())) && job.attempt() == 1 ? 1 : 0);
                seen.set(numberOf(job.message()));
            });
            List<NumberSender> senders = List.of(
                    new NumberSender(IN_FLIGHT, producer.queue("kept")::put),
                    new NumberSender(IN_FLIGHT, producer.queue("worked")::put),
                    new NumberSender(IN_FLIGHT, message -> publisher.publishConfirmed("events", message)));

            for (int kill = 0; kill < KILLS; kill++) {
                int mark = senders.get(0).answered.get() + IN_FLIGHT + random.nextInt(60_000);
                await().atMost(PATIENCE)
                        .pollInterval(Duration.ofMillis(1))
                        .until(() -> senders.get(0).answered.get() > mark);
                hub.kill();
                hub.launch();
            }
            senders.forEach(NumberSender::finish);
            await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> worker.queue("worked").size() == 0);
            consumer.close();

            assertThat(senders.get(0).confirmed.cardinality())
                    .isEqualTo(senders.get(0).answered.get());
            assertThat(storedIn(producer.queue("kept")).equals(senders.get(0).confirmed))
                    .isTrue();
            assertThat(seen.equals(senders.get(1).confirmed)).isTrue();
            assertThat(unannouncedRepeats).hasValue(0);
            BitSet published = senders.get(2).confirmed;
            assertThat(published.cardinality()).isPositive();
            published.andNot(storedIn(producer.queue("bound")));
            assertThat(published.cardinality()).isZero();
        }
        try (Stream<Path> left = Files.walk(hub.home().resolve("data/tmp"))) {
            assertThat(left.map(Path::toString)).noneMatch(name -> name.contains("rocksdb"));
        }
    }

    @Test
    void noConfirmationLeavesTheProcessBeforeItsMessageIsSynced() throws IOException {
        assumeTrue(
                Program.run(new ProcessBuilder("sh", "-c", "strace -V"), "").exitCode() == 0,
                "strace is not installed");
        Path trace = folder.resolve("trace");
        ProcessBuilder strace = new ProcessBuilder(
                "strace",
                "-f",
                "-y",
                "-s",
                "999",
                "-e",
                "trace=write,writev,fsync,fdatasync",
                "-o",
                trace.toString(),
                "-p",
                "" + hub.server().pid());
        try (Hub client = connect("traced")) {
            client.queue("traced").bind("traced");
            try (Program tracing = Distribution.startUntil("attached", strace)) {
                assumeTrue(tracing.isAlive(), tracing.err());
                for (int round = 0; round < 10; round++) {
                    client.queue("traced").put(Message.ofText("watched")).join();
                    client.publishConfirmed("traced", Message.ofText("watched")).join();
                    client.mailbox("admin").tell(Message.ofText("watched")).join();
                }
            }
        }

        assertThat(stepsIn(trace)).isEqualTo("write sync confirm ".repeat(30));
    }

    /** A sync counts when it has returned, which strace may show on a later line. */
    private static String stepsIn(Path trace) throws IOException {
        StringBuilder steps = new StringBuilder();
        String writer = "none";
        for (String line : Files.readAllLines(trace, ISO_8859_1)) {
            if (line.matches(".*write\\(\\d+<.*/store/\\d+\\.log>.*watched.*")) {
                writer = line.split(" ")[0];
                steps.append("write ");
            } else if (line.matches(writer + " +(fdatasync\\(\\d+<.*\\.log>|<\\.\\.\\. fdatasync resumed>)\\) += 0")) {
                steps.append("sync ");
            } else if (line.matches(".*writev?\\(\\d+<socket.*\"\\\\0\\\\0\\\\0\\\\3\\\\t.*")) {
                steps.append("confirm ");
            }
        }
        return steps.toString();
    }
}
