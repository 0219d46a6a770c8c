package io.waypost.itests.karaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.harness.Browser;
import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

/** {@code ./run} and {@code bin/waypost} in a checkout of their own, which has the archive that this build made. */
class RunScriptIT {

    @TempDir
    Path checkout;

    private ProcessBuilder command(String... words) {
        ProcessBuilder builder = new ProcessBuilder(words).directory(checkout.toFile());
        builder.environment()
                .putAll(Map.of(
                        "IO_WAYPOST_DISPATCHER_LISTENERS",
                        "ka:127.0.0.1:0",
                        "IO_WAYPOST_MQTT_LISTENERS",
                        "tcp:127.0.0.1:0",
                        "IO_WAYPOST_CONSOLE_LISTENERS",
                        "tcp:127.0.0.1:0",
                        "ORG_APACHE_KARAF_SHELL_SSHPORT",
                        "" + Distribution.freePort(),
                        "ORG_APACHE_KARAF_MANAGEMENT_RMIREGISTRYPORT",
                        "" + Distribution.freePort(),
                        "ORG_APACHE_KARAF_MANAGEMENT_RMISERVERPORT",
                        "" + Distribution.freePort()));
        return builder;
    }

    private void copy(Path from, String to) throws IOException {
        Files.createDirectories(checkout.resolve(to).getParent());
        Files.copy(from, checkout.resolve(to), StandardCopyOption.REPLACE_EXISTING);
    }

    private final Path root = Path.of(System.getProperty("waypost.root"));
    private final String archive =
            "karaf-assembly/target/" + Distribution.archive().getFileName();

    @BeforeEach
    void checkOut() throws IOException {
        for (String file : List.of(
                "run",
                "bin/waypost",
                "pom.xml",
                "bom/pom.xml",
                "bundles/pom.xml",
                "features/pom.xml",
                "karaf-boot/pom.xml")) {
            copy(root.resolve(file), file);
        }
        copy(Distribution.archive(), archive);
    }

    @Test
    void theDemoMovesEveryWayOfMessagingShowsInTheConsoleAndTakesItsHubWithIt() throws IOException {
        try (Program demo = new Program(command("./run", "demo"))) {
            await().atMost(Duration.ofMinutes(2))
                    .untilAsserted(() -> assertThat(demo.out() + demo.err())
                            .containsPattern("topics N +filters N +peers N +queues N +calls N +mailboxes N"
                                    .replace("N", "[1-9]\\d*")));
            ProcessHandle hub = ProcessHandle.of(Long.parseLong(Files.readString(checkout.resolve(".waypost/karaf.pid"))
                            .strip()))
                    .orElseThrow();
            String url = demo.out().replaceFirst("(?s).*Watch it at (\\S+).*", "$1");
            String password = Files.readString(checkout.resolve(".waypost/etc/waypost-admin.password"))
                    .strip();
            assertThat(Program.run(
                                    command("curl", "-fsS", "--noproxy", "*", "-K", "-", url + "metrics"),
                                    "user = admin:" + password)
                            .output())
                    .contains("waypost_queue_takers{queue=\"demo/inspections\"} 2.0");
            if (Browser.isInstalled()) {
                try (Browser browser = new Browser()) {
                    browser.logIn(url + "#clients", "admin", password);
                    await().atMost(Duration.ofMinutes(1))
                            .until(() -> browser.driver
                                    .findElement(By.tagName("main"))
                                    .getText()
                                    .contains("demo/boiler"));
                }
            }

            ProcessHandle.of(demo.pid()).orElseThrow().destroy();

            assertThat(demo.finish().err()).isEmpty();
            assertThat(hub.isAlive()).isFalse();
        }
    }

    @Test
    void startsAHubWhoseKeysAndPasswordsOutlastARebuild() throws IOException {
        String first;

        try (Program hub = new Program(command("./run"))) {
            first = Program.run(command("bin/waypost", "status", "--wait"), "").output();
            try (Program sub = new Program(command("bin/waypost", "sub", "hello/#", "--count", "1"))) {
                await().atMost(Duration.ofMinutes(1)).until(() -> sub.err().contains("subscribed"));
                Program.run(command("bin/waypost", "pub", "hello/world", "Hello, world"), "")
                        .output();
                assertThat(sub.finish().output()).isEqualTo("Hello, world\n");
            }
            assertThat(hub.out()).contains("bin/waypost sub 'hello/#'");
            assertThat(Program.run(command("./run"), "").err()).contains("running already");
        }

        Path leftOver = Files.createFile(checkout.resolve(".waypost/lib/left-over"));
        copy(root.resolve("pom.xml"), "pom.xml");
        copy(Distribution.archive(), archive);
        try (Program hub = new Program(command("./run"))) {
            await().atMost(Duration.ofMinutes(1)).until(() -> hub.out().contains("Starting Waypost"));
            String second =
                    Program.run(command("bin/waypost", "status", "--wait"), "").output();

            assertThat(leftOver).doesNotExist();
            assertThat(second.lines().findFirst()).isEqualTo(first.lines().findFirst());
            assertThat(hub.out()).doesNotContain("made the user admin");
        }
    }
}
