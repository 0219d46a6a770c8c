package io.waypost.itests;

import static io.waypost.itests.Events.addressOf;
import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Watch;
import io.waypost.client.Watcher;
import io.waypost.dispatcher.Sessions;
import io.waypost.dispatcher.internal.session.SessionControl;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PresenceChange;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PresenceTest {

    @RegisterExtension
    final TestHub hub = new TestHub();

    @Test
    void listsTheOthersWithTheirAttributesAndRoutes() {
        Hub boiler = hub.connect(hub.administrator("boiler").attribute("site", "north"));
        hub.connect("pump");
        hub.connect("pump");
        Hub panel = hub.connect("panel");

        assertThat(panel.peers().list()).extracting(PeerInfo::name).containsExactly("boiler", "pump", "pump");
        assertThat(panel.peers().list("pump"))
                .extracting(PeerInfo::address)
                .doesNotHaveDuplicates()
                .hasSize(2);
        assertThat(panel.peers().list("panel")).isEmpty();
        assertThat(panel.peers().list("boiler"))
                .containsExactly(new PeerInfo(
                        addressOf(boiler),
                        "boiler",
                        "admin",
                        Message.of("site", "north"),
                        List.of(addressOf(panel), hub.status().string("name"), addressOf(boiler))));
    }

    @Test
    void refusesANameThatLooksLikeAnAddressAndOversizedAttributes() {
        assertThat(failureOf(() -> hub.connect("@abc.1"))).hasMessageContaining("only addresses start with @");
        assertThat(failureOf(() -> hub.connect(hub.administrator("a").attribute("text", "x".repeat(1024)))))
                .hasMessageContaining("may take 1024 bytes");
    }

    @Test
    void aWatcherGetsThePresentListAndThenEachJoinAndLeaveWithItsReason() throws IOException {
        Hub boiler = hub.connect("boiler");
        Hub panel = hub.connect("panel");
        Events events = new Events();
        Watch watch = panel.peers().watch(events);
        assertThat(events.nextPresent()).containsExactly("boiler");

        RawClient sensor = hub.raw("sensor");
        assertThat(Events.describe(events.nextChange())).isEqualTo("joined sensor");
        boiler.close("Going for\nrepairs.");
        assertThat(events.nextChange().reason()).isEqualTo("The client left: \"Going for\\u000arepairs.\"");
        sensor.close();
        PresenceChange lost = events.nextChange();
        assertThat(Events.describe(lost)).isEqualTo("left sensor");
        assertThat(lost.reason()).containsAnyOf("closed the connection", "connection broke");

        hub.connect("odd");
        events.nextChange();
        hub.dispatcher.sessions().theOnly("odd").disconnect(ErrorCode.DENIED.because("Half a pair: \ud83d"));
        assertThat(events.nextChange().reason()).isEqualTo("Half a pair: \\ud83d");

        watch.close();
        Events later = Events.watching(panel);
        hub.connect("last");
        later.nextPresent();
        later.nextChange();
        assertThat(events.isEmpty()).isTrue();
    }

    @Test
    void watchesThatStartInTheMidstOfChurnMissNothingAndRepeatNothing() {
        AtomicBoolean churning = new AtomicBoolean(true);
        CompletableFuture<Void> churn = CompletableFuture.runAsync(() -> {
            for (int i = 0; churning.get(); i++) {
                Hub client = hub.connectBundle("b" + i);
                client.flush();
                if (i % 10 != 0) {
                    client.close();
                }
            }
        });
        Hub panel = hub.connect("panel");
        List<Roll> rolls = Stream.generate(Roll::new).limit(16).toList();
        for (Roll roll : rolls) {
            panel.peers().watch(roll);
            await().until(() -> roll.changes.get() > 3);
        }
        churning.set(false);
        churn.join();

        await().untilAsserted(() -> assertThat(rolls).allSatisfy(roll -> {
            assertThat(roll.contradictions).isEmpty();
            assertThat(roll.present).isEqualTo(Set.copyOf(panel.peers().list()));
        }));
    }

    @Test
    void aThousandJoinsCostAWatcherAThousandEntries() {
        Roll roll = new Roll();
        hub.connect("panel").peers().watch(roll);

        IntStream.range(0, 1000).forEach(number -> hub.connectBundle("b" + number));

        await().until(() -> roll.present.size() == 1000);
        assertThat(roll.changes).hasValue(1000);
        assertThat(hub.connection("panel").group("counters").integer("bytesSent"))
                .isLessThan(1000 * 400);
    }

    @Test
    void aSuspendedWatchGetsTheFlurryTogether() {
        Hub panel = hub.connect("panel");
        Events events = new Events();
        Watch watch = panel.peers().watch(events);
        events.nextPresent();

        watch.suspend();
        hub.connect("a");
        hub.connect("b").close();
        await().until(() -> panel.peers().list().size() == 1);
        watch.resume();

        assertThat(events.nextReport()).containsExactly("joined a", "joined b", "left b");
    }

    @Test
    void anExtensionHoldsEveryonesReportsOrOneUsersUntilItLetsGo() {
        Events events = Events.watching(hub.connect("panel"));
        events.nextPresent();
        SessionControl sessions = hub.dispatcher.sessions();

        Sessions.Hold all = sessions.holdPresence();
        hub.connect("a");
        Events during = Events.watching(hub.connect("b"));
        assertThat(during.nextPresent()).containsExactly("panel");
        all.close();
        assertThat(events.nextReport()).containsExactly("joined a", "joined b");
        assertThat(during.nextReport()).containsExactly("joined a");

        Hub known = hub.connectAs("ann", "ann/known");
        events.nextReport();
        sessions.holdPresence("ann");
        known.close();
        assertThat(events.nextReport()).containsExactly("left ann/known");
        hub.connectAs("ann");
        hub.connect("c");
        assertThat(events.nextReport()).containsExactly("joined c");
        sessions.close();
        assertThat(events.nextReport()).containsExactly("joined ann");
    }

    @Test
    void afterAnOutageAWatcherIsToldOfTheGapAndGetsANewList() {
        Events events = Events.watching(hub.connect("panel"));
        events.nextPresent();

        hub.stop();
        hub.start();

        assertThat(events.next(Gap.class).code()).isEqualTo(ErrorCode.SHUTDOWN);
        assertThat(events.nextPresent()).isEmpty();
        hub.connect("boiler");
        assertThat(events.nextReport()).containsExactly("joined boiler");
    }

    /** Keeps the list that the reports add up to. */
    private static final class Roll implements Watcher {

        final Set<PeerInfo> present = ConcurrentHashMap.newKeySet();
        final List<PresenceChange> contradictions = new CopyOnWriteArrayList<>();
        final AtomicInteger changes = new AtomicInteger();

        @Override
        public void onPresent(List<PeerInfo> peers) {
            present.addAll(peers);
        }

        @Override
        public void onChanges(List<PresenceChange> report) {
            changes.addAndGet(report.size());
            for (PresenceChange change : report) {
                if (!(change.kind() == PresenceChange.Kind.JOINED
                        ? present.add(change.peer())
                        : present.remove(change.peer()))) {
                    contradictions.add(change);
                }
            }
        }
    }
}
