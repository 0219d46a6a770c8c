package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static io.waypost.itests.Sites.awaitUp;
import static io.waypost.itests.Sites.awaitWants;
import static io.waypost.itests.Sites.link;
import static io.waypost.itests.Sites.links;
import static io.waypost.itests.Sites.route;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.RequestAuthorizer;
import io.waypost.client.Hub;
import io.waypost.client.Observer;
import io.waypost.client.Peer;
import io.waypost.dispatcher.Verdict;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What links may carry. */
class LinkRulesTest {

    @RegisterExtension
    final Sites sites = new Sites();

    private TestHub north;
    private TestHub hq;

    @BeforeEach
    void startTwo() throws IOException {
        north = sites.start("north");
        hq = sites.start("hq");
    }

    /** Links north to hq as a user that has only those rules. */
    private void linkAsBranch(String... rules) {
        hq.addUser("north", "branch");
        hq.addRule("allow branch relay ${user}");
        Stream.of(rules).forEach(rule -> hq.addRule("allow branch " + rule));
        link(north, hq, "user", "north");
    }

    @Test
    void rulesLimitWhatALinkBringsInAndTakesOutAlsoInTransit() throws IOException {
        TestHub south = sites.start("south");
        link(south, hq);
        linkAsBranch("publish alarms/#", "subscribe public/#");
        Recorder atNorth = Recorder.on(north.connect("reader"), "#");
        Recorder atSouth = Recorder.on(south.connect("reader"), "#");
        Recorder atHq = Recorder.on(hq.connect("reader"), "orders", "alarms/#");
        awaitWants(north, south, 1);
        awaitWants(north, hq, 2);
        awaitWants(south, north, 1);
        Hub branch = north.connect("writer");
        Hub other = south.connect("writer");

        branch.publish("orders", Message.ofText("forged"));
        branch.publish("alarms/fire", Message.ofText("real"));
        assertThat(atHq.nextText()).isEqualTo("real");
        assertThat(atSouth.nextText()).isEqualTo("real");
        other.publish("secret", Message.ofText("hidden"));
        other.publish("public/news", Message.ofText("shown"));

        assertThat(Stream.generate(atNorth::nextText).limit(3)).containsExactly("forged", "real", "shown");
        assertThat(hq.status().group("losses").group("dropped").integer("stopped_at_link"))
                .isPositive();
    }

    @Test
    void rulesLimitWhomALinkMaySeeAndWriteToAndFollowChanges() {
        linkAsBranch("send helpdesk", "list helpdesk");
        Hub vault = hq.connect("vault");
        Stream.of(vault, hq.connect("helpdesk"))
                .forEach(peer -> peer.listen(letter -> letter.reply(Message.ofText("yes"))));
        Hub asker = north.connect("asker");
        Supplier<Stream<String>> seen = () -> asker.peers().list().stream()
                .filter(peer -> peer.user().equals("admin@hq"))
                .map(PeerInfo::name);

        assertThat(asker.peer("@hq/helpdesk").request(Message.EMPTY).join().text())
                .isEqualTo("yes");
        for (String target : List.of("@hq/vault", "@hq/" + vault.address().orElseThrow())) {
            WaypostException refusal = failureOf(
                    () -> asker.peer(target).request(Message.ofText("open")).join());
            assertThat(refusal.code()).isEqualTo(ErrorCode.DENIED);
            assertThat(refusal.original().orElseThrow().text()).isEqualTo("open");
        }
        await().untilAsserted(() -> assertThat(seen.get()).containsExactly("@hq/helpdesk"));

        hq.addRule("allow branch list vault");
        hq.addRule("deny branch list helpdesk");
        await().untilAsserted(() -> assertThat(seen.get()).containsExactly("@hq/vault"));
    }

    @Test
    void aLinkSpeaksOnlyForTheHubsThatARuleNames() throws IOException {
        TestHub shed = sites.start("shed");
        link(shed, north);
        linkAsBranch("publish #");

        await().untilAsserted(() ->
                assertThat(hq.problems()).singleElement().asString().contains("leads to shed"));
        assertThat(route(hq, shed).string("state")).isEqualTo("unknown");
        hq.addRule("allow branch relay shed");
        awaitUp(hq, shed);

        hq.addRule("deny branch relay north");
        await().until(() -> links(hq).isEmpty());
    }

    @Test
    void theDiallerGivesTheOtherHubARoleAndItsUsersHaveNone() {
        north.addRule("allow uplink relay #");
        north.addRule("allow uplink subscribe alarms");
        link(north, hq, "role", "uplink");
        Recorder atNorth = Recorder.on(north.connect("reader"), "orders");
        Recorder atHq = Recorder.on(hq.connect("reader"), "#");
        awaitWants(hq, north, 1);
        awaitWants(north, hq, 1);
        Hub writer = north.connect("writer");

        writer.publish("private", Message.ofText("stays"));
        writer.publish("alarms", Message.ofText("goes"));
        assertThat(atHq.nextText()).isEqualTo("goes");
        Hub administrator = hq.connect("boss");
        administrator.publish("orders", Message.EMPTY);

        assertThat(failureOf(() -> administrator
                                .peer("@north/reader")
                                .request(Message.EMPTY)
                                .join())
                        .code())
                .isEqualTo(ErrorCode.DENIED);
        assertThat(atNorth.isEmpty()).isTrue();
    }

    @Test
    void aUsersOwnRulesSayWhomItMayReachOnOtherHubs() {
        link(north, hq);
        Hub vault = hq.connect("vault");
        Stream.of(vault, hq.connect("helpdesk"))
                .forEach(peer -> peer.listen(letter -> letter.reply(Message.ofText("yes"))));
        north.addRule("allow staff send @hq/helpdesk");
        north.addRule("allow staff send vault");
        Hub ann = north.connectAs("ann", "ann", "staff");

        assertThat(ann.peer("@hq/helpdesk").request(Message.EMPTY).join().text())
                .isEqualTo("yes");
        for (String target : List.of("@hq/vault", "@hq/" + vault.address().orElseThrow())) {
            assertThat(failureOf(() -> ann.peer(target).request(Message.EMPTY).join()))
                    .hasMessageContaining("User \"ann\" may not send to");
        }
    }

    @Test
    void hooksSeeWhatComesFromOtherHubsAndTheirRefusalEndsNothing() {
        link(north, hq);
        hq.broker.addAuthorizer((client, request) -> request instanceof RequestAuthorizer.Publish publish
                        && publish.message().text().equals("bad")
                        && client.sender().user().equals("admin@north")
                ? Verdict.refuse("No.")
                : Verdict.accept());
        Recorder heard = Recorder.on(hq.connect("reader"), "news");
        awaitWants(north, hq, 1);
        Hub writer = north.connect("writer");

        writer.publish("news", Message.ofText("bad"));
        writer.publish("news", Message.ofText("good"));

        assertThat(heard.nextText()).isEqualTo("good");
        await().until(() -> route(hq, north).integer("refused") == 1);
    }

    @Test
    void aClientCannotSendWhatOnlyHubsMayAndALinkIsNoClient() throws IOException {
        RawClient client = hq.raw("client");
        client.send(Frames.frame(
                HubFrames.SPEAKER,
                out -> out.writeVarint(0).writeText("admin").writeText("x").writeText("")));
        assertThat(client.expectEnd()).hasMessageContaining("Only another hub");

        RawClient link = hq.raw().logIn("@west", "link", TestHub.PASSWORD);
        link.send(RawClient.publication(1, "news", Message.EMPTY));
        assertThat(link.expectEnd()).hasMessageContaining("A linked hub cannot send");
        assertThat(failureOf(() -> hq.connect("@west")).code()).isEqualTo(ErrorCode.INVALID);
    }

    @Test
    void aFloodOfSmallMessagesThatALinkBarsComesBackWhole() {
        linkAsBranch();
        Hub sender = north.connect("sender");
        Queue<String> reasons = new ConcurrentLinkedQueue<>();
        sender.observe(new Observer() {
            @Override
            public void undeliverable(String to, Message original, WaypostException cause) {
                reasons.add(cause.getMessage());
            }
        });

        Peer peer = sender.peer("@hq/x");
        IntStream.range(0, 500).forEach(i -> peer.send(Message.EMPTY));

        await().until(() -> reasons.size() == 500);
        assertThat(reasons.peek()).contains("may not send");
        assertThat(reasons).allMatch(reason -> reason.contains("does not pass it"));
        assertThat(failureOf(sender::flush).code()).isEqualTo(ErrorCode.DENIED);
    }
}
