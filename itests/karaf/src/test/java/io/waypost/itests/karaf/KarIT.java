package io.waypost.itests.karaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KarIT {

    @Test
    void installsIntoAnOfflineStockKarafFromItsDeployFolder(@TempDir Path home) throws IOException {
        assumeFalse(StockKaraf.javaHome().isEmpty(), StockKaraf.NO_JAVA);
        try (Distribution karaf = new Distribution(StockKaraf.archive(), home)) {
            Files.writeString(home.resolve("bin/setenv"), "export JAVA_HOME='%s'\n".formatted(StockKaraf.javaHome()));
            Files.writeString(
                    karaf.etc().resolve("users.properties"),
                    "\nops = " + UUID.randomUUID() + ",admin,ssh\n",
                    StandardOpenOption.APPEND);
            Files.copy(Containers.kar(), home.resolve("deploy/waypost.kar"));

            karaf.launch();

            await().atMost(Duration.ofMinutes(2))
                    .until(() -> karaf.shell("waypost:status --wait").exitCode() == 0);
            assertThat(karaf.shell("waypost:pub a b", "waypost:user-list").output())
                    .containsPattern("admin +admin");
            assertThat(Program.run(
                                    new ProcessBuilder(
                                            "curl", "-fsS", "--noproxy", "*", karaf.consoleUrl() + "health/ready"),
                                    "")
                            .output())
                    .contains("true");
        }
    }
}
