package io.waypost.itests.karaf;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples in docs/queues.md and docs/storage.md, in the unpacked distribution. */
class QueuesIT {

    @TempDir
    Path folder;

    private Distribution started(String name) {
        Distribution hub = new Distribution(Distribution.archive(), folder.resolve(name));
        hub.start();
        return hub;
    }

    private static String numbers(int count) {
        return IntStream.range(0, count).mapToObj(number -> number + "\n").collect(Collectors.joining());
    }

    private static void put(Distribution hub, String queue, String lines) {
        Program.run(hub.script("waypost", "put", queue, "--lines"), lines).output();
    }

    @Test
    void theShellManagesQueuesAndItsBackupBringsTheHubBackOnAnEmptyMachine() throws IOException {
        Path backup = folder.resolve("my backup.zip");
        Path password = Files.writeString(folder.resolve("password"), "secret");
        try (Distribution hub = started("first");
                Distribution empty = new Distribution(Distribution.archive(), folder.resolve("second"))) {
            String said = hub.shell(
                            "waypost:user-add ann --role application --password-file '%s'".formatted(password),
                            "waypost:queue-create thumbnails --description 'Images to shrink' --group audit",
                            "waypost:queue-bind thumbnails 'uploads/#' --where 'width > 64'",
                            "waypost:put thumbnails a.png -a width=100",
                            "waypost:take thumbnails --count 1",
                            "waypost:queue-pause thumbnails",
                            "waypost:tell ann 'the boiler is fixed'",
                            "waypost:queue-export thumbnails moved.jsonl",
                            "waypost:queue-import moved moved.jsonl",
                            "waypost:backup '%s'".formatted(backup))
                    .output();
            assertThat(said).contains("1 confirmed", "a.png", "is paused", "Imported 1 message", "The backup is in");
            assertThat(hub.shell("waypost:queue-delete moved").out()).contains("Give --yes");
            assertThat(hub.shell("waypost:inbox ann").out()).contains("needs the password");
            assertThat(hub.shell(
                                    "echo secret | waypost:inbox ann --peek",
                                    "waypost:tell admin own",
                                    "waypost:inbox admin")
                            .output())
                    .contains("the boiler is fixed", "  own");
            assertThat(Files.getPosixFilePermissions(backup)).hasSize(2);
            assertThat(hub.waypost("restore", backup.toString(), "--replace").err())
                    .contains("is running");
            Path cut = Files.write(folder.resolve("cut.zip"), Arrays.copyOf(Files.readAllBytes(backup), 9000));
            assertThat(empty.waypost("restore", cut.toString()).err()).contains("not a whole backup");
            hub.close();
            assertThat(hub.waypost("restore", backup.toString()).err()).contains("give --replace");

            empty.waypost("restore", backup.toString()).output();
            empty.start();

            empty.waypost("pub", "uploads/b", "b.png", "-a", "width=65").output();
            assertThat(empty.waypost("queue-list").output())
                    .containsPattern("thumbnails +2 .* paused .*Images to shrink")
                    .containsPattern("moved +1 ");
            assertThat(empty.waypost("inbox", "ann", "--user", "ann", "--password-file", password.toString())
                            .output())
                    .endsWith("  the boiler is fixed\n");
            assertThat(empty.etc().resolve("waypost-hub.pub"))
                    .hasSameTextualContentAs(hub.etc().resolve("waypost-hub.pub"));
        }
    }

    @Test
    void aTornWriteIsLoggedAndDamageStopsTheStoreUntilItIsSalvaged() throws IOException {
        try (Distribution hub = started("hub")) {
            put(hub, "jobs", "before\n");
            hub.kill();
            Files.write(logOf(hub), new byte[] {1, 2, 3, 4, 99, 0, 1, 5}, StandardOpenOption.APPEND);
            // As "karaf clean" does.
            Program.run(
                            new ProcessBuilder(
                                    "rm",
                                    "-rf",
                                    hub.home().resolve("data/cache").toString()),
                            "")
                    .output();
            hub.start();
            assertThat(hub.log()).contains("was torn, and is dropped");

            hub.waypost("queue-bind", "jobs", "bound").output();
            put(hub, "jobs", numbers(100_000));
            hub.kill();
            byte[] damaged = Files.readAllBytes(logOf(hub));
            damaged[damaged.length / 2] ^= 1;
            Files.write(logOf(hub), damaged);
            hub.set("io.waypost.dispatcher", "serviceWaitSeconds", 1);
            hub.start();

            assertThat(hub.waypost("status").output()).contains("is damaged", "bin/waypost salvage");
            assertThat(hub.waypost("put", "jobs", "x").err()).contains("is damaged");
            assertThat(hub.waypost("pub", "bound", "x").err()).contains("queues are not running");
            hub.waypost("pub", "other", "x").output();
            assertThat(logOf(hub)).hasBinaryContent(damaged);
            hub.close();

            assertThat(hub.waypost("salvage").output())
                    .containsPattern("The queue \"jobs\" has lost up to \\d+, and has \\d+");
            hub.start();
            List<String> left = hub.waypost("take", "jobs", "--timeout", "3")
                    .output()
                    .lines()
                    .toList();
            assertThat(left)
                    .hasSizeBetween(70_000, 100_000)
                    .startsWith("before", "0")
                    .endsWith("99999");
        }
    }

    @Test
    void aWorkerThatIsStoppedEndsItsCommandAndCostsItsMessageNothing() {
        try (Distribution hub = started("hub")) {
            hub.waypost("put", "jobs", "a").output();
            try (Program work = Distribution.startUntil(
                    "begun",
                    hub.script("waypost", "work", "jobs", "--", "sh", "-c", "echo begun >&2; exec sleep 600"))) {
                ProcessHandle process = ProcessHandle.of(work.pid()).orElseThrow();
                List<ProcessHandle> commands = process.descendants().toList();

                process.destroy();
                work.finish();

                assertThat(commands).isNotEmpty().noneMatch(ProcessHandle::isAlive);
            }
            assertThat(hub.waypost("take", "jobs", "--count", "1", "--json").output())
                    .startsWith("{\"attempt\":1,");
        }
    }

    private static Path logOf(Distribution hub) throws IOException {
        try (Stream<Path> files = Files.list(hub.store())) {
            return files.filter(file -> file.toString().endsWith(".log"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        }
    }
}
