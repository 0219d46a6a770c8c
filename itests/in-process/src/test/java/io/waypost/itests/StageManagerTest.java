package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Action;
import io.waypost.client.Connector;
import io.waypost.client.Hub;
import io.waypost.client.Waypost;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PresenceChange;
import io.waypost.stage.internal.StageManager;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StageManagerTest {

    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final String ECHO = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC " + EchoWorker.class.getName();

    @RegisterExtension
    final TestHub hub = new TestHub();

    private final Map<String, Object> settings = new HashMap<>();
    private StageManager manager;
    private Hub panel;

    @BeforeEach
    void start() {
        manager = hub.own(new StageManager(hub.dispatcher.sessions(), new Installation(hub.etc), hub.etc, Map.of()));
        hub.dispatcher.extensions().actions.put(manager, Map.of());
        hub.dispatcher.extensions().events.add(manager);
        define("echo", "command", JAVA, "arguments", ECHO, "role", "device");
        panel = hub.connect("panel");
    }

    private void define(String profile, String... keysAndValues) {
        settings.put("profile.%s.environment.CLASSPATH".formatted(profile), System.getProperty("java.class.path"));
        for (int i = 0; i < keysAndValues.length; i += 2) {
            settings.put("profile.%s.%s".formatted(profile, keysAndValues[i]), keysAndValues[i + 1]);
        }
        manager.configure(settings);
    }

    private Message start(String profile, int count) {
        return panel.action("stage-start")
                .request(Message.of("profile", profile, "count", count))
                .join();
    }

    private List<Message> workers() {
        return panel.action("stage-list").request(Message.EMPTY).join().groups("workers");
    }

    private static boolean runs(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    @Test
    void startsWorkersTogetherAndLinkedAndReplacesOneThatIsKilled() {
        Events presence = Events.watching(panel);
        presence.nextPresent();

        List<Message> started = start("echo", 2).groups("started");

        assertThat(presence.nextReport()).containsExactlyInAnyOrder("joined echo/1", "joined echo/2");
        assertThat(panel.peers().linked())
                .containsExactlyInAnyOrderElementsOf(
                        started.stream().map(PeerInfo::of).toList());
        PeerInfo victim = PeerInfo.of(started.get(0));
        assertThat(victim.user()).isEqualTo("stage:echo");
        Message answer = panel.peer(victim.address()).request(Message.EMPTY).join();
        assertThat(answer.integer("pid")).isEqualTo(started.get(0).integer("pid"));

        ProcessHandle.of(answer.integer("pid")).orElseThrow().destroyForcibly();

        assertThat(Events.describe(presence.nextChange())).isEqualTo("left echo/1");
        PresenceChange replacement = presence.nextChange();
        assertThat(Events.describe(replacement)).isEqualTo("joined echo/1");
        assertThat(panel.peer("echo/1").request(Message.EMPTY).join().integer("pid"))
                .isNotEqualTo(answer.integer("pid"));
        await().until(() -> panel.peers().linked().contains(replacement.peer()));
        assertThat(workers().get(0).attributes()).containsEntry("restarts", 1L).containsEntry("exitStatus", 137L);
        Connector stale = Waypost.client("x").login("stage:echo", answer.string("password"));
        assertThat(failureOf(() -> hub.connect(stale)).code()).isEqualTo(ErrorCode.LOGIN_FAILED);
    }

    @Test
    void argumentsStayTextAndTheOutputCanBeFollowedWithoutTheCredential() {
        define("echo", "arguments", ECHO + " 'a  b' --x=\"it's\" $HOME ;ls \"\"", "environment.COLOUR", "red");
        start("echo", 1);
        Run follow = Run.of(hub, "stage-output", "echo/1", "--follow");
        await().until(() -> follow.out.toString(UTF_8).contains("arguments"));

        String password =
                panel.peer("echo/1").request(Message.ofText("héllo")).join().string("password");
        panel.peer("echo/1").send(Message.ofText("finish"));

        assertThat(follow.succeeds())
                .contains("arguments [a  b, --x=it's, $HOME, ;ls, ]", "COLOUR=red", "WAYPOST_PASSWORD=***")
                .endsWith("asked finish\n")
                .doesNotContain(password, "PWD=");
        assertThat(Run.of(hub, "stage-list").succeeds()).containsPattern("echo/1 +ended +0 +It exited with status 0.");
    }

    @Test
    void answersWithEachFailuresExitStatusAndLastOutput() throws IOException {
        define("crash", "command", "sh", "arguments", "-c 'echo one; printf two >&2; exit 3'", "role", "device");
        define("mute", "command", "sleep", "arguments", "600", "role", "device", "startSeconds", "1");
        define("absent", "command", "no/such program", "role", "device");

        Message crash = start("crash", 2).groups("failed").get(1);

        assertThat(crash.integer("exitStatus")).isEqualTo(3);
        assertThat(crash.list("output", String.class)).containsExactly("one", "two");
        assertThat(start("mute", 1).groups("failed").get(0).string("lastEnd")).contains("startSeconds");
        assertThat(start("absent", 1).groups("failed").get(0).string("lastEnd"))
                .contains("no/such program", "key arguments");
        Files.writeString(hub.etc.resolve("crlf.sh"), "#!/bin/sh\r\n").toFile().setExecutable(true);
        define("absent", "command", "./crlf.sh");
        assertThat(start("absent", 1).groups("failed").get(0).string("lastEnd")).contains("CRLF");
        define("absent", "directory", "nowhere");
        assertThat(start("absent", 1).groups("failed").get(0).string("lastEnd")).contains("nowhere does not exist");
        Run.of(hub, "stage-start", "crash").fails(1, "crash/1: two\nwaypost: 1 of 1 workers did not start.");
        assertThat(workers()).extracting(worker -> worker.string("state")).containsOnly("ended");
    }

    @Test
    void scalesAndStopsWithinTheProfilesLimit() {
        define("echo", "maxInstances", "2");

        assertThat(Run.of(hub, "stage-scale", "echo", "2").succeeds())
                .containsPattern("echo/1 +running.*\necho/2 +running");
        List<Long> pids =
                workers().stream().map(worker -> worker.integer("pid")).toList();
        Run.of(hub, "stage-start", "echo").fails(2, "may have 2 workers (maxInstances), and has 2");
        assertThat(Run.of(hub, "stage-scale", "echo", "1").succeeds()).containsPattern("echo/2 +ended");
        assertThat(pids).extracting(StageManagerTest::runs).containsExactly(true, false);
        assertThat(Run.of(hub, "stage-stop", "echo").succeeds()).containsPattern("echo/1 +ended");

        assertThat(pids).noneMatch(StageManagerTest::runs);
    }

    @Test
    void leavesNoProcessWhenItStopsNotEvenAChildThatIgnoresTheSignal() {
        define("family", "command", "sh", "role", "device", "stopSeconds", "1", "environment.JAVA", JAVA);
        define("family", "arguments", "-c 'trap \"\" TERM; sleep 600 & \"$JAVA\" %s; sleep 600'".formatted(ECHO));
        ProcessHandle shell = ProcessHandle.of(
                        start("family", 1).groups("started").get(0).integer("pid"))
                .orElseThrow();
        List<Long> pids = Stream.concat(Stream.of(shell), shell.descendants())
                .map(ProcessHandle::pid)
                .toList();
        assertThat(pids).hasSize(3);

        manager.close();

        await().untilAsserted(() -> assertThat(pids).noneMatch(StageManagerTest::runs));
    }

    @Test
    void clientsNameOnlyProfilesThatAreSoundAndThatTheyMayStart() {
        define("typo", "command", "sleep", "arguments", "'600", "role", "device", "restrat", "never");
        define("roleless", "command", "sleep");
        settings.put("echo.command", "sleep");
        manager.configure(settings);

        assertThat(manager.problems())
                .hasSize(4)
                .anyMatch(problem -> problem.contains("profile.typo.arguments: A quotation mark is not closed."))
                .anyMatch(problem -> problem.contains("\"profile.typo.restrat\" is not a setting"))
                .anyMatch(problem -> problem.contains("profile.roleless.role must"))
                .anyMatch(problem -> problem.contains("\"echo.command\" is not a setting"));
        assertThat(failureOf(() -> start("typo", 1)).code()).isEqualTo(ErrorCode.CONFIGURATION);
        assertThat(failureOf(() -> start("/bin/sh", 1)))
                .hasMessage("There is no profile \"/bin/sh\". There are: echo.");
        assertThat(failureOf(() -> start("echo", 0))).hasMessage("The count must be at least 1.");
        Action asApplication = hub.connectAs("ann", "ann", "application").action("stage-start");
        assertThat(failureOf(() -> asApplication
                                .request(Message.of("profile", "echo"))
                                .join())
                        .code())
                .isEqualTo(ErrorCode.DENIED);
        assertThat(workers()).isEmpty();
    }
}
