package io.waypost.itests.karaf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The unpacked distribution, used only through its scripts. */
class DistributionIT {

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    static Path folder;

    private static Distribution hub;

    @BeforeAll
    static void start() {
        hub = new Distribution(Distribution.archive(), folder.resolve("hub"));
        hub.start();
    }

    @AfterAll
    static void stop() {
        hub.close();
    }

    private static Program subscribed(ProcessBuilder sub) {
        return Distribution.startUntil("subscribed", sub);
    }

    private static ProcessBuilder as(String user, String password, String... arguments) {
        ProcessBuilder builder = hub.script("waypost", arguments);
        builder.command().addAll(List.of("--user", user));
        builder.environment().put("WAYPOST_PASSWORD", password);
        return builder;
    }

    private static String addUser(String name, String role) {
        Matcher password = Pattern.compile("Password: (\\w+)")
                .matcher(hub.shell("waypost:user-add %s --role %s".formatted(name, role))
                        .output());
        assertThat(password.find()).isTrue();
        return password.group(1);
    }

    @Test
    void subAndPubNeedNoSetUpEvenInTheCLocale() throws IOException {
        Path script = Files.writeString(
                folder.resolve("pub.sh"), "LC_ALL=C '%s/bin/waypost' pub hello/wörld 'Grüße'".formatted(hub.home()));
        try (Program sub = subscribed(hub.script("waypost", "sub", "hello/#", "--count", "1", "--timeout", "60"))) {
            Program.run(new ProcessBuilder("sh", script.toString()), "").output();

            assertThat(sub.finish().output()).isEqualTo("Grüße\n");
        }
    }

    @Test
    void thePlainJavaExampleRunsAsItsCommentSaysAndThenExits() {
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                hub.home() + "/lib/waypost/*",
                System.getProperty("waypost.root")
                        + "/examples/plain-java/src/main/java/io/waypost/example/Thermometer.java",
                hub.address(),
                "admin",
                hub.etc() + "/waypost-admin.password");

        assertThat(Program.run(java, "").output())
                .startsWith("Reading[sensor=boiler, celsius=31.5] from admin on plant/boiler/temperature, to 1 ");
    }

    @Test
    void saysWhereThePasswordIsAndShowsItNowhere() throws IOException {
        Path file = hub.etc().resolve("waypost-admin.password");
        String password = Files.readString(file).strip();

        assertThat(hub.server().out()).contains(file.toRealPath().toString()).doesNotContain(password);
        assertThat(hub.home().resolve("data/log/karaf.log")).content(UTF_8).doesNotContain(password);
        assertThat(Files.getPosixFilePermissions(hub.etc().resolve("users.properties")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void theFirstStartDeploysOnceAndRefreshesNothing() {
        assertThat(hub.home().resolve("data/log/karaf.log"))
                .content(UTF_8)
                .containsOnlyOnce("Adding features: ")
                .doesNotContain("Stopping bundles:");
    }

    @Test
    void bindsKarafsOwnPortsToLoopbackAsShipped() {
        Function<String, String> shipped = file -> Program.run(
                        new ProcessBuilder(
                                "tar",
                                "-xzOf",
                                Distribution.archive().toString(),
                                "waypost-%s/etc/%s".formatted(System.getProperty("waypost.version"), file)),
                        "")
                .output();

        assertThat(shipped.apply("org.apache.karaf.shell.cfg")).containsPattern("(?m)^sshHost *= *127.0.0.1$");
        assertThat(shipped.apply("org.apache.karaf.management.cfg"))
                .contains("rmiRegistryHost = 127.0.0.1", "rmiServerHost = 127.0.0.1");
        assertThat(shipped.apply("io.waypost.dispatcher.cfg")).containsPattern("(?m)^listeners = ka:127.0.0.1:4144$");
        assertThat(shipped.apply("io.waypost.mqtt.cfg")).containsPattern("(?m)^listeners = tcp:127.0.0.1:1883$");
        assertThat(shipped.apply("io.waypost.console.cfg")).containsPattern("(?m)^listeners = tcp:127.0.0.1:8144$");
    }

    @Test
    void aNewUserWorksAtOnceAndLosesItsConnectionWhenRemoved() {
        String password = addUser("sensor-7", "device");

        assertThat(Program.run(as("sensor-7", password, "pub", "alarms/sensor-7"), "")
                        .exitCode())
                .isEqualTo(5);
        assertThat(hub.shell(
                                "waypost:rule-add allow device publish 'alarms/${user}'",
                                "waypost:can sensor-7 publish alarms/sensor-7")
                        .output())
                .contains("allowed by: allow device publish alarms/${user}");
        assertThat(Program.run(as("sensor-7", password, "pub", "alarms/sensor-7"), "")
                        .exitCode())
                .isZero();
        try (Program sub = subscribed(as("sensor-7", password, "sub", "#"))) {
            assertThat(hub.shell(
                                    "waypost:subscription-list --client 'sensor-7/waypost sub'",
                                    "waypost:user-remove sensor-7")
                            .output())
                    .containsPattern("sensor-7 +#");

            assertThat(sub.finish().exitCode()).isEqualTo(5);
        }
    }

    @Test
    void managesUsersRolesAndRulesFromTheShell() throws IOException {
        Path csv = Files.writeString(
                folder.resolve("users.csv"), "name,password,roles\nann,,night\nbob,bobs-own,monitor\n");

        String output = hub.shell(
                        "waypost:user-import " + csv,
                        "waypost:rule-add allow night subscribe 'a/#'",
                        "waypost:role-grant bob night",
                        "waypost:role-revoke bob monitor",
                        "waypost:user-password ann --json",
                        "waypost:user-list",
                        "waypost:rule-list --role night",
                        "waypost:rule-remove allow night subscribe 'a/#'",
                        "waypost:can bob subscribe a/b")
                .output();

        assertThat(output)
                .containsPattern("ann +wp\\w{32}")
                .containsPattern("bob +night")
                .containsPattern("allow +night +subscribe +a/#")
                .contains("\"password\" : \"wp", "denied: no rule allows it", "No rule names the role night yet")
                .doesNotContain("bobs-own");
        Program.Result unquoted = hub.shell("waypost:rule-add deny night publish a/${user}/b");
        assertThat(unquoted.exitCode()).isNotZero();
        assertThat(unquoted.out()).contains("single quotes");
    }

    @Test
    void tlsSetupMakesAndRenewsACertificateWithoutDroppingAnyone() {
        String password = addUser("remote", "application");
        String address = "tls:localhost:" + Distribution.freePort();
        String authority = hub.etc().resolve("waypost-ca.pem").toString();
        assertThat(hub.shell("waypost:tls-setup localhost --listen " + address).output())
                .contains(authority);
        await().atMost(PATIENCE).until(() -> hub.waypost("status").output().contains(address));

        try (Program sub =
                subscribed(as("remote", password, "sub", "a", "--count", "500", "--hub", address, "--ca", authority))) {
            hub.shell("waypost:tls-setup localhost").output();
            String lines = ("x".repeat(64 * 1024) + "\n").repeat(500);
            Program.run(as("remote", password, "pub", "a", "--lines", "--hub", address, "--ca", authority), lines)
                    .output();

            assertThat(sub.finish().output().equals(lines)).isTrue();
            assertThat(sub.err()).isEqualTo("subscribed\n");
        }
        assertThat(Program.run(as("remote", password, "pub", "a", "--hub", address), "")
                        .exitCode())
                .isEqualTo(4);
    }

    @Test
    void aBadSettingShowsInStatusUntilItIsPutRight() {
        hub.set("io.waypost.broker", "echo", "yes");
        await().atMost(PATIENCE)
                .until(() -> hub.waypost("status").output().contains("echo: \"yes\" is not true or false"));

        hub.set("io.waypost.broker", "echo", "C:\\users");
        await().atMost(PATIENCE).until(() -> hub.waypost("status").output().contains("stray backslash"));

        hub.set("io.waypost.broker", "echo", "true");
        await().atMost(PATIENCE).until(() -> !hub.waypost("status").output().contains("Problem"));
    }

    /** At the default limits, in the 512 MiB heap. */
    @Test
    void aFrozenProcessIsShedLoggedAndToldWhileAnotherLosesNothing() throws IOException {
        String lines = IntStream.range(0, 100_000)
                .mapToObj(number -> "%01000d\n".formatted(number))
                .collect(Collectors.joining());
        try (Program frozen = subscribed(hub.script("waypost", "sub", "flood"));
                Program healthy = subscribed(hub.script("waypost", "sub", "flood", "--count", "100000"))) {
            signal("STOP", frozen);
            try {
                Program.run(hub.script("waypost", "pub", "flood", "--lines"), lines)
                        .output();
            } finally {
                signal("CONT", frozen);
            }

            assertThat(healthy.finish().output().equals(lines)).isTrue();
            await().atMost(PATIENCE)
                    .until(() -> frozen.err().contains("gap: Messages may be missing. The client's outbox was full"));
        }
        assertThat(hub.waypost("status").output()).containsPattern("Shed +\"waypost sub\" \\(user admin\\)");
        assertThat(hub.home().resolve("data/log/karaf.log")).content(UTF_8).contains("Shed \"waypost sub\"");
    }

    private static void signal(String name, Program program) {
        Program.run(new ProcessBuilder("sh", "-c", "kill -" + name + " " + program.pid()), "")
                .output();
    }
}
