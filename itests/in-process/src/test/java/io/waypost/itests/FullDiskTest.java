package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.MessageQueue;
import io.waypost.client.QueueConsumer;
import io.waypost.harness.Program;
import io.waypost.message.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The store on a small file system of its own, which only root may mount. */
class FullDiskTest {

    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    @TempDir
    Path disk;

    private final Random random = new Random(1);
    private boolean mounted;
    private MessageQueue jobs;
    private int confirmed;

    @BeforeEach
    void moveToASmallDisk() {
        mounted =
                Program.run(new ProcessBuilder("mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", disk.toString()), "")
                                .exitCode()
                        == 0;
        assumeTrue(mounted, "This user cannot mount a tmpfs");
        hub.dataDirectory = disk;
        hub.restart();
        jobs = hub.connect("client").queue("jobs");
        await().until(() -> hub.storeFolder().path().resolve("BALLAST").toFile().length() >= 3 << 20);
    }

    @AfterEach
    void unmount() {
        if (mounted) {
            hub.dataDirectory = null;
            hub.restart();
            Program.run(new ProcessBuilder("umount", disk.toString()), "").output();
        }
    }

    /** Returns the refusal, if there is one. */
    private Optional<WaypostException> put() {
        byte[] body = new byte[50_000];
        random.nextBytes(body);
        try {
            jobs.put(Message.builder().attribute("n", confirmed).body(body).build())
                    .join();
            confirmed++;
            return Optional.empty();
        } catch (CompletionException e) {
            return Optional.of((WaypostException) e.getCause());
        }
    }

    private WaypostException putUntilRefused() {
        return Stream.generate(this::put).flatMap(Optional::stream).findFirst().orElseThrow();
    }

    private void assertDrains() {
        Set<Long> taken = ConcurrentHashMap.newKeySet();
        try (QueueConsumer consumer =
                jobs.consume(job -> taken.add(job.message().integer("n")))) {
            await().ignoreExceptions().until(() -> jobs.size() == 0);
        }
        assertThat(taken).containsAll(LongStream.range(0, confirmed).boxed().toList());
    }

    @Test
    void putsAreRefusedWhileConsumersStillDrainAndThenResume() {
        WaypostException refusal = putUntilRefused();

        assertThat(refusal.code()).isEqualTo(ErrorCode.FULL);
        assertThat(refusal).hasMessageContaining("reserveBytes");
        assertThat(confirmed).isGreaterThan(300);
        assertDrains();
        await().until(() -> disk.toFile().getUsableSpace() > 35 << 20);
        await().until(() -> put().isEmpty());
    }

    @Test
    void soTheyDoWhenAnotherProgramTakesTheLastByte() throws IOException {
        IntStream.range(0, 100).forEach(each -> put());
        Path hog = disk.resolve("hog");
        assertThatThrownBy(() -> Files.write(hog, new byte[48 << 20])).hasMessageContaining("No space left");

        putUntilRefused();
        await().until(() ->
                put().filter(refusal -> refusal.code() == ErrorCode.FULL).isPresent());
        assertDrains();

        Files.delete(hog);
        await().until(() -> put().isEmpty());
        assertThat(hub.store.problems()).isEmpty();
    }
}
