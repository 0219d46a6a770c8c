package io.waypost.itests.karaf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Peers, workers and announcements in the unpacked distribution, used only through its scripts. */
class PeersIT {

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** The hub runs in one network namespace, and is looked for from another that a virtual cable joins to it. */
    private static final String TWO_MACHINES = """
            set -e
            ip link set lo up
            unshare --net sleep 600 &
            far=$!
            until [ "$(readlink /proc/$far/ns/net)" != "$(readlink /proc/self/ns/net)" ]; do sleep 0.1; done
            ip link add near type veth peer name far netns $far
            ip address add 192.0.2.1/24 dev near
            ip link set near up
            nsenter --target $far --net sh -c 'ip address add 192.0.2.2/24 dev far; ip link set far up'
            KARAF_EXEC=exec bin/karaf server &
            hub=$!
            trap 'kill $hub $far; wait' EXIT
            bin/waypost status --wait
            discover="nsenter --target $far --net bin/waypost discover --interface far --port $1"
            $discover || echo 'unheard by default'
            printf 'networkInterface = near\\nttl = 1\\n' >> etc/io.waypost.hello.cfg
            for try in $(seq 30); do $discover --json && break; done
            """;

    @TempDir
    Path folder;

    @Test
    void theShippedProfileRunsWorkersThatEndWithTheHubAndAllOfItIsLogged() throws IOException {
        ProcessHandle worker;
        try (Distribution hub = new Distribution(Distribution.archive(), folder.resolve("a hub"))) {
            hub.start();
            Path profiles = hub.etc().resolve("io.waypost.stage.cfg");
            Files.writeString(
                    profiles,
                    Files.readString(profiles)
                            .replace("#profile.", "profile.")
                            .replace("--echo", "--echo -a town=Zürich")
                            .replace("\n", "\r\n"));
            await().atMost(PATIENCE)
                    .until(() -> hub.waypost("stage-list").output().contains("echo"));

            Matcher started = Pattern.compile("echo/1 +running +(\\d+)")
                    .matcher(hub.shell("waypost:stage-start echo").output());

            assertThat(started.find()).isTrue();
            worker = ProcessHandle.of(Long.parseLong(started.group(1))).orElseThrow();
            assertThat(hub.waypost("request", "echo/1", "Grüße").output()).isEqualTo("Grüße\n");
            assertThat(hub.waypost("who").output()).contains("Zürich");
            assertThat(hub.waypost("send", "line\nbreak", "hi").exitCode()).isEqualTo(7);
            assertThat(hub.waypost("discover", "--port", "" + hub.helloPort()).output())
                    .contains(hub.address());
            assertThat(hub.waypost("status").output()).doesNotContain("Problem");
            assertThat(hub.shell("bundle:stop io.waypost.multicast", "waypost:status")
                            .output())
                    .containsPattern("State +ready");
            Files.writeString(profiles, "profile.echo.directory = C:\\users", StandardOpenOption.APPEND);
            assertThat(hub.waypost("status").output()).contains("io.waypost.stage.cfg has a stray backslash");
            assertThat(hub.script("stop").start().onExit().join().exitValue()).isZero();
            hub.server().finish();
        }

        assertThat(worker.isAlive()).isFalse();
        assertThat(folder.resolve("a hub/data/log/karaf.log"))
                .content(UTF_8)
                .containsPattern("\"echo/1\" \\(user \"stage:echo\", @\\S+\\) connected from ka:127.0.0.1:")
                .containsPattern("\"echo/1\" .* disconnected. ")
                .containsPattern(
                        "Refused a request from \"waypost send\" .*: No client is called \"line\\\\u000abreak\"")
                .contains("Shutdown finished");
    }

    @Test
    void announcementsLeaveTheMachineOnlyWhenTheOperatorSaysSo() {
        ProcessBuilder trial = new ProcessBuilder("sh", "-c", "unshare --map-root-user --net ip link add type veth");
        assumeTrue(Program.run(trial, "").exitCode() == 0, "network namespaces or iproute2 are not available");
        Distribution hub = new Distribution(Distribution.archive(), folder);
        hub.set("io.waypost.dispatcher", "name", "north");

        String output = Program.run(
                        new ProcessBuilder(
                                        "unshare",
                                        "--map-root-user",
                                        "--net",
                                        "sh",
                                        "-c",
                                        TWO_MACHINES,
                                        "sh",
                                        "" + hub.helloPort())
                                .directory(folder.toFile()),
                        "")
                .output();

        assertThat(output).containsSubsequence("unheard by default", "\"name\" : \"north\"");
    }
}
