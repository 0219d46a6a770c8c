package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static io.waypost.itests.Sites.awaitUp;
import static io.waypost.itests.Sites.connect;
import static io.waypost.itests.Sites.link;
import static io.waypost.itests.Sites.links;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.message.Message;
import io.waypost.wire.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Making and removing links. */
class HubLinksTest {

    @RegisterExtension
    final Sites sites = new Sites();

    private TestHub north;
    private TestHub hq;

    @BeforeEach
    void startTwo() throws IOException {
        north = sites.start("north");
        hq = sites.start("hq");
    }

    @Test
    void aMistakeIsNamedAndChangesNothing() throws IOException {
        link(north, hq, "cost", 3);
        hq.addUser("ann", "application");

        assertThat(failureOf(() -> connect(north, "hq", hq.address(), "password", "wrong"))
                        .code())
                .isEqualTo(ErrorCode.LOGIN_FAILED);
        assertThat(failureOf(() -> connect(north, "hq", hq.address(), "user", "ann")))
                .hasMessageContaining("User \"ann\" may not speak for the hub \"north\"");
        assertThat(failureOf(() -> connect(north, "west", hq.address())))
                .hasMessageContaining("is called \"hq\", and not \"west\"");
        assertThat(failureOf(() -> connect(north, "north", hq.address()))).hasMessageContaining("itself called");
        assertThat(failureOf(() -> connect(north, "hq", hq.address(), "cost", 0)))
                .hasMessageContaining("is not a cost");
        assertThat(failureOf(() -> connect(
                                north,
                                "hq",
                                hq.address(),
                                "hubKey",
                                north.status().string("key")))
                        .code())
                .isEqualTo(ErrorCode.UNVERIFIED);
        assertThat(failureOf(() -> Sites.ask(north, Names.HUB_CONNECT, Map.of("hub", "west", "address", hq.address()))))
                .hasMessageContaining("user-add");

        assertThat(links(north))
                .singleElement()
                .satisfies(link ->
                        assertThat(link.attributes()).containsEntry("cost", 3L).containsEntry("state", "up"));
        Path file = north.etc.resolve("waypost-links.json");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(north.status().toString() + links(north)).doesNotContain(TestHub.PASSWORD);
    }

    @Test
    void beyondLoopbackALinkNeedsTls() {
        // It is refused before anything is dialled.
        assertThat(failureOf(() -> connect(north, "hq", "ka:192.0.2.1:4144"))).hasMessageContaining("needs TLS");
    }

    @Test
    void aHubThatIsAwayIsDialledUntilItComes() {
        String address = hq.address();
        hq.stop();

        Message answer = connect(north, "hq", address);
        assertThat(answer.bool("up")).isFalse();
        assertThat(north.problems()).singleElement().asString().contains("The link to \"hq\"", "Cannot reach");
        assertThat(links(north).get(0).string("state")).isEqualTo("down");
        hq.start();

        awaitUp(north, hq);
        assertThat(north.problems()).isEmpty();
    }

    @Test
    void eitherEndRemovesALinkForGood() {
        for (TestHub end : List.of(north, hq)) {
            link(north, hq);

            Sites.ask(end, Names.HUB_DISCONNECT, Map.of("hub", end == north ? "HQ" : "north"));

            await().untilAsserted(() -> assertThat(Stream.concat(links(north).stream(), links(hq).stream()))
                    .isEmpty());
            north.restart();
            assertThat(links(north)).isEmpty();
        }
        assertThat(failureOf(() -> Sites.ask(north, Names.HUB_DISCONNECT, Map.of("hub", "hq")))
                        .code())
                .isEqualTo(ErrorCode.NOT_FOUND);
    }

    @Test
    void aSecondHubOfOneNameIsRefusedNearAndFar() throws IOException {
        link(north, hq);
        TestHub twin = sites.start("north");
        TestHub south = sites.start("south");

        assertThat(failureOf(() -> connect(twin, "hq", hq.address())))
                .hasMessageContaining("Two hubs are called \"north\"");
        link(twin, south);
        assertThat(failureOf(() -> connect(south, "hq", hq.address())))
                .hasMessageContaining("Two hubs are called \"north\"");

        twin.set("name", "east");
        awaitUp(twin, south);
        link(south, hq);
        awaitUp(twin, north);
    }

    @Test
    void aDamagedFileOfLinksIsReportedAndKept() throws IOException {
        Path file = Files.writeString(north.etc.resolve("waypost-links.json"), "{\"links\": [secret");
        north.restart();

        assertThat(north.problems())
                .singleElement()
                .asString()
                .contains("is damaged")
                .doesNotContain("secret");
        assertThat(failureOf(() -> link(north, hq))).hasMessageContaining("is damaged");
        assertThat(file).hasContent("{\"links\": [secret");
        Files.delete(file);
        link(north, hq);
    }

    @Test
    void controlChecksAWholeFileFirstAndThenReportsEachLine(@TempDir Path folder) throws IOException {
        Stream.of(north, hq).forEach(hub -> hub.addUser("ops", "admin"));
        Path password = Files.writeString(folder.resolve("password"), TestHub.PASSWORD + "\r\n");
        Path file = folder.resolve("topology");
        String[] command = {
            "control",
            "-f",
            file.toString(),
            "--user",
            "ops",
            "--password-file",
            password.toString(),
            "--link-user",
            "link",
            "--link-password-file",
            password.toString()
        };
        String good = "\uFEFF# The sites\r\n\r\n \t%s\tCONNECT  Hq %s 7 # uplink\r\n"
                .formatted(north.address().toUpperCase(Locale.ROOT), hq.address());

        Files.writeString(
                file, good + north.address() + " connect hq\r\n" + hq.address() + " connect north nowhere\r\n");
        Run.of(north, command).fails(2, "2 mistakes, so nothing was done. Line 4: After the hub's address");
        assertThat(links(north)).isEmpty();

        Files.writeString(file, hq.address() + " disconnect west\n" + good);
        Run run = Run.of(north, command);
        run.fails(7, "1 of 2 commands failed");
        assertThat(run.out.toString(UTF_8).lines())
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("Line 1, ").contains("Failed. There is no link"),
                        second -> assertThat(second).startsWith("Line 4, ").contains("Linked with \"Hq\"", "cost 7"));
        awaitUp(north, hq);
        await().untilAsserted(() ->
                assertThat(Run.of(north, "topology", "--dot").succeeds()).contains("\"hq\" -- \"north\" [label=7];"));
        assertThat(Run.of(hq, "hub-links").succeeds()).containsPattern("north +in +ka:127.0.0.1:\\d+ +7 +up +link");
        assertThat(Run.of(hq, "hub-routes").succeeds()).containsPattern("north +up +7 +north");
        assertThat(Run.of(north, "control", north.address(), "disconnect", "hq").succeeds())
                .isEqualTo("Removed the link with \"hq\".\n");
    }

    @Test
    void controlSendsALinksPasswordOnlyWhereNobodyCanReadIt(@TempDir Path folder) throws IOException {
        Path password = Files.writeString(folder.resolve("password"), TestHub.PASSWORD);

        // Not loopback by its number, yet it leads nowhere else.
        Run.of(
                        north,
                        "control",
                        "ka:0.0.0.0:1",
                        "connect",
                        "hq",
                        hq.address(),
                        "--link-password-file",
                        password.toString())
                .fails(3, "unencrypted");
    }

    @Test
    void settingsGiveALinkItsLoginWhereTheCommandDoesNot() throws IOException {
        north.setForOverlay("linkUser", "link");
        Files.writeString(north.etc.resolve("waypost-link.password"), TestHub.PASSWORD);

        assertThat(Run.of(north, "control", north.address(), "connect", "hq", hq.address())
                        .succeeds())
                .startsWith("Linked with \"hq\"");
    }
}
