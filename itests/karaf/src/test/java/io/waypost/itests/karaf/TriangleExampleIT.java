package io.waypost.itests.karaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TriangleExampleIT {

    private static final List<Integer> USUAL_PORTS = List.of(4144, 1883, 8144, 8101, 1099, 44_444);

    /** The highest ports then lie above those that the system gives to connections. */
    private static int freeOffset() {
        return IntStream.iterate(17_000, offset -> offset + 1)
                .filter(offset -> IntStream.of(0, 100, 200)
                        .allMatch(step ->
                                USUAL_PORTS.stream().allMatch(port -> Distribution.isFree(port + offset + step))))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void theScriptShiftsEveryPortLinksThreeHubsAndEndsThem(@TempDir Path folder) {
        int offset = freeOffset();
        Path script = Path.of(System.getProperty("waypost.root"), "examples/triangle/run");
        ProcessBuilder command = new ProcessBuilder(
                script.toString(), Distribution.archive().toString(), folder.toString(), Integer.toString(offset));

        List<ProcessHandle> started;

        try (Program example = new Program(command)) {
            await().atMost(Duration.ofMinutes(3))
                    .until(() -> example.out().contains("The hubs are running") || !example.isAlive());

            assertThat(example.out())
                    .as(example::err)
                    .contains(
                            "Linked with \"c\" at ka:127.0.0.1:%d, cost 10".formatted(4144 + offset + 200),
                            "Hello from a")
                    .containsPattern("c +up +2 +b");
            assertThat(USUAL_PORTS).noneMatch(port -> Distribution.isFree(port + offset));
            ProcessHandle shell = ProcessHandle.of(example.pid()).orElseThrow();
            started = shell.descendants().toList();
            shell.destroy();
            example.finish();
        }

        assertThat(started).hasSizeGreaterThanOrEqualTo(3).noneMatch(ProcessHandle::isAlive);
    }
}
