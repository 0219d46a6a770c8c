package io.waypost.itests;

import static io.waypost.itests.Events.addressOf;
import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.auth.Rule;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Peer;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Names, lists and links under the rules. */
class PeerPermissionsTest {

    private static final Message PING = Message.ofText("ping");

    @RegisterExtension
    final TestHub hub = new TestHub();

    @Test
    void nobodyGetsAnothersMessagesOrPassesForItByTakingItsName() {
        Hub eve = hub.connectAs("eve", "boiler", "application");
        Hub panel = hub.connect("panel");
        Events atPanel = Events.listening(panel);

        assertThat(failureOf(() -> Events.listening(eve)))
                .hasMessageStartingWith("User \"eve\" may not use the name \"boiler\"");
        assertThat(failureOf(() -> panel.peer("boiler").sendConfirmed(PING).join()))
                .hasMessageStartingWith("No client is called");
        assertThat(panel.peers().list()).extracting(PeerInfo::name).containsExactly("eve/boiler");
        eve.peer("panel").send(PING);
        assertThat(atPanel.nextLetter().sender().name()).isEqualTo("eve/boiler");

        Events atBoiler = Events.listening(hub.connectAs("boiler", "boiler", "device"));
        panel.peer("boiler").send(PING);
        assertThat(atBoiler.nextLetter().message()).isEqualTo(PING);
    }

    @Test
    void aNameComesAndGoesWithItsRule() {
        Rule rule = Rule.parse("allow application name pumps/+");
        hub.auth.accounts().addRule(rule);
        Events letters = Events.listening(hub.connectAs("ann", "pumps/C++ #1", "application"));
        Hub panel = hub.connect("panel");
        Events presence = Events.watching(panel);
        presence.nextPresent();
        Peer pump = panel.peer("pumps/C++ #1");
        pump.send(PING);
        letters.nextLetter();

        hub.auth.accounts().removeRule(rule);
        assertThat(failureOf(() -> pump.sendConfirmed(PING).join()).code()).isEqualTo(ErrorCode.UNDELIVERABLE);
        assertThat(letters.next(Gap.class).code()).isEqualTo(ErrorCode.DENIED);
        assertThat(List.of(presence.nextChange(), presence.nextChange()))
                .extracting(Events::describe)
                .containsExactly("left pumps/C++ #1", "joined ann/pumps/C++ #1");

        hub.auth.accounts().addRule(rule);
        await().ignoreExceptions()
                .until(() -> pump.sendConfirmed(PING).thenApply(none -> true).join());
    }

    @Test
    void sendingNeedsARuleWhetherOrNotThePeerIsThereButAnsweringNeedsNone() {
        Hub sensor = hub.connectAs("sensor", "sensor", "device");
        sensor.listen(letter -> letter.reply(PING));
        Hub panel = hub.connect("panel");
        Events.listening(panel);

        for (String target : List.of("panel", addressOf(panel), "nobody")) {
            assertThat(failureOf(() -> sensor.peer(target).request(PING).join()))
                    .hasMessageStartingWith("User \"sensor\" may not send to \"%s\"".formatted(target));
        }
        assertThat(panel.peer("sensor").request(PING).join()).isEqualTo(PING);
    }

    @Test
    void aStreamToOnePeerStopsWhenItsRuleGoes() {
        Events.listening(hub.connect("boiler"));
        Peer boiler = hub.connectAs("ann", "ann", "application").peer("boiler");
        boiler.sendConfirmed(PING).join();

        hub.addRule("deny application send boiler");

        assertThat(failureOf(() -> boiler.sendConfirmed(PING).join()).code()).isEqualTo(ErrorCode.DENIED);
    }

    @Test
    void listsAndWatchesShowOnlyWhatTheRulesAllowNow() {
        hub.connect("public/a");
        hub.connect("secret");
        Hub ann = hub.connectAs("ann", "ann", "guest");
        assertThat(failureOf(() -> ann.peers().list()).code()).isEqualTo(ErrorCode.DENIED);
        assertThat(failureOf(() -> Events.watching(ann)).code()).isEqualTo(ErrorCode.DENIED);

        hub.addRule("allow guest list public/#");
        Events events = Events.watching(ann);
        hub.connect("secret");
        hub.connect("public/b");

        assertThat(ann.peers().list("secret")).isEmpty();
        assertThat(events.nextPresent()).containsExactly("public/a");
        assertThat(events.nextReport()).containsExactly("joined public/b");
        hub.addRule("deny guest list public/a");
        assertThat(events.nextReport()).containsExactly("left public/a");
    }

    @Test
    void aLinkLetsTwoMessageEachOtherByAddressUntilItIsEnded() {
        Hub sensor = hub.connectAs("sensor", "sensor", "device");
        Events atSensor = Events.observing(sensor);
        Hub panel = hub.connect(hub.administrator("panel").attribute("floor", 2));
        Events letters = Events.listening(panel);
        assertThat(failureOf(() -> sensor.peer("panel").link().join())).hasMessageContaining("may not link with");

        assertThat(panel.peer("sensor").link().join().address()).isEqualTo(addressOf(sensor));

        PeerInfo other = atSensor.next(Events.Linked.class).peer();
        assertThat(other.attributes()).isEqualTo(Message.of("floor", 2));
        assertThat(sensor.peers().linked()).containsExactly(other);
        Peer byAddress = sensor.peer(other.address());
        assertThat(failureOf(() -> sensor.peer("panel").sendConfirmed(PING).join())
                        .code())
                .isEqualTo(ErrorCode.DENIED);
        byAddress.send(PING);
        assertThat(letters.nextLetter().message()).isEqualTo(PING);

        assertThat(panel.peer("sensor").unlink().join()).isTrue();
        assertThat(atSensor.next(Events.Unlinked.class).reason()).contains("\"panel\"", "ended the link");
        assertThat(failureOf(() -> byAddress.sendConfirmed(PING).join()).code()).isEqualTo(ErrorCode.DENIED);
        assertThat(panel.peer("sensor").unlink().join()).isFalse();
    }

    @Test
    void aLinkEndsWhenEitherGoesOrItsRuleDoes() {
        Hub ann = hub.connectAs("ann", "ann", "application");
        Events events = Events.observing(ann);
        Hub boiler = hub.connect("boiler");
        hub.connect("pump");
        hub.connect("valve");
        for (String name : List.of("boiler", "pump", "valve")) {
            ann.peer(name).link().join();
            events.next(Events.Linked.class);
        }

        boiler.close("Worn out.");
        Events.Unlinked gone = events.next(Events.Unlinked.class);
        assertThat(gone.peer().name() + ": " + gone.reason()).isEqualTo("boiler: The client left: \"Worn out.\"");
        hub.addRule("deny application link pump");
        assertThat(events.next(Events.Unlinked.class).reason()).contains("rules no longer allow");
        hub.dispatcher.sessions().theOnly("ann").disconnect(ErrorCode.DISCONNECTED.because("Try again."));
        assertThat(events.next(Events.Unlinked.class).reason()).contains("lost the hub");
        assertThat(hub.connection("valve").groups("links")).isEmpty();
    }

    @Test
    void aLinkThatCannotBeMadeIsExplained() {
        hub.set("maxLinks", 1);
        Hub panel = hub.connect("panel");
        hub.connect("a");
        hub.connect("b");
        panel.peer("a").link().join();
        panel.peer("a").link().join();

        assertThat(failureOf(() -> panel.peer("@none.1").link().join()))
                .hasMessage("No client has the address \"@none.1\".");
        assertThat(failureOf(() -> panel.peer("panel").link().join())).hasMessageContaining("with itself");
        assertThat(failureOf(() -> panel.peer("b").link().join())).hasMessageContaining("maxLinks");
    }
}
