package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.client.Letter;
import io.waypost.client.Observer;
import io.waypost.client.Watcher;
import io.waypost.client.Waypost;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PresenceChange;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class OverlayPeersTest extends ThreeSites {

    @Test
    void presenceShowsACutOffPeerAsUnreachableAndSaysLaterWhetherItLeft() throws IOException {
        Hub stays = north.connect("stays");
        Hub goes = north.connect("goes");
        Hub watcher = south.connect("watcher");
        await().until(() -> watcher.peers().list("@north/goes").size() == 1);
        assertThat(watcher.peers().list("@north/stays").get(0).route())
                .containsExactly(
                        watcher.address().orElseThrow(),
                        "south",
                        "hq",
                        "north",
                        "@north/" + stays.address().orElseThrow());
        List<String> changes = new CopyOnWriteArrayList<>();
        watcher.peers().watch(new Watcher() {
            @Override
            public void onPresent(List<PeerInfo> peers) {}

            @Override
            public void onChanges(List<PresenceChange> more) {
                more.stream()
                        .filter(change -> change.peer().user().equals("admin@north"))
                        .forEach(change -> changes.add(
                                change.kind().keyword() + " " + change.peer().name()));
            }
        });

        northern.sever();
        await().untilAsserted(() ->
                assertThat(changes).containsExactlyInAnyOrder("unreachable @north/stays", "unreachable @north/goes"));
        assertThat(watcher.peers().list("@north/stays")).isEmpty();
        goes.close();
        northern.mend();

        await().untilAsserted(() -> assertThat(changes.subList(2, changes.size()))
                .containsExactly("joined @north/stays", "left @north/goes"));
    }

    @Test
    void addressedMessagesAndRequestsCrossByNameAndByAddress() {
        BlockingQueue<Letter> letters = new LinkedBlockingQueue<>();
        Hub boiler = south.connect("boiler");
        boiler.listen(letter -> {
            letters.add(letter);
            if (letter.message().text().equals("refuse")) {
                letter.decline("Too hot.");
            } else if (letter.isRequest()) {
                letter.reply(Message.ofText("fine"));
            }
        });
        Hub panel = north.connect("panel");

        Message answer =
                panel.peer("@south/boiler").request(Message.ofText("status")).join();
        panel.peer(answer.stamp().orElseThrow().sender().address())
                .sendConfirmed(Message.ofText("thanks"))
                .join();

        assertThat(answer.text()).isEqualTo("fine");
        assertThat(answer.stamp().orElseThrow().sender().user()).isEqualTo("admin@south");
        await().until(() -> letters.size() == 2);
        assertThat(letters).extracting(letter -> letter.sender().name()).containsOnly("@north/panel");
        assertThat(failureOf(() -> panel.peer("@south/boiler")
                        .request(Message.ofText("refuse"))
                        .join()))
                .hasMessageContaining("Too hot.")
                .extracting(WaypostException::code)
                .isEqualTo(ErrorCode.DECLINED);
        assertThat(boiler.peer("@south/boiler")
                        .request(Message.ofText("own hub"))
                        .join()
                        .text())
                .isEqualTo("fine");
    }

    @Test
    void whatCannotBeDeliveredComesBackWithTheCause() {
        south.connect("boiler").listen(letter -> {});
        Hub panel = north.connect("panel");
        CompletableFuture<String> returned = new CompletableFuture<>();
        panel.observe(new Observer() {
            @Override
            public void undeliverable(String to, Message original, WaypostException cause) {
                returned.complete(to + " " + original.text() + " " + cause.getMessage());
            }
        });
        await().until(() -> panel.peers().list("@south/boiler").size() == 1);

        panel.peer("@south/nobody").send(Message.ofText("hello"));

        assertThat(returned.join())
                .isEqualTo("@south/nobody hello At the hub \"south\": No client is called \"nobody\".");
        assertThat(failureOf(panel::flush).code()).isEqualTo(ErrorCode.UNDELIVERABLE);
        assertThat(failureOf(() -> panel.peer("boiler").request(Message.EMPTY).join()))
                .hasMessageContaining("Other hubs have \"@south/boiler\"");
        assertThat(failureOf(
                        () -> panel.peer("@west/boiler").request(Message.EMPTY).join()))
                .hasMessageContaining("No hub called \"west\"");
        assertThat(failureOf(() -> panel.peer("@south/boiler").link().join()))
                .hasMessageContaining("Only clients of one hub");
        assertThat(failureOf(() -> panel.peer("@south/boiler")
                                .request(Message.EMPTY, Duration.ofMillis(200))
                                .join())
                        .code())
                .isEqualTo(ErrorCode.TIMEOUT);
    }

    @Test
    void aCutFailsTheRequestsThatWaitAndReturnsWhatWasNotSent() throws IOException {
        CountDownLatch asked = new CountDownLatch(1);
        south.connect("boiler").listen(letter -> asked.countDown());
        Hub panel = north.connect("panel");
        CompletableFuture<Message> answer = panel.peer("@south/boiler").request(Message.EMPTY, Duration.ofHours(1));
        await().until(() -> asked.getCount() == 0);
        northern.freezeTowardsHub();
        panel.peer("@south/boiler").send(Message.ofText("on its way"));
        panel.flush();

        northern.sever();

        assertThat(failureOf(answer::join)).hasMessageContaining("\"south\" has become unreachable");
        await().untilAsserted(() -> assertThat(
                        failureOf(panel::flush).original().orElseThrow().text())
                .isEqualTo("on its way"));
        assertThat(failureOf(
                        () -> panel.peer("@south/boiler").request(Message.EMPTY).join()))
                .hasMessage("The hub \"south\" is unreachable.");
    }

    private static String listenForTcp(TestHub hub) {
        hub.set("listeners", hub.address() + ", tcp:127.0.0.1:0");
        return hub.status().list("listeners", String.class).get(1);
    }

    @Test
    void aTcpClientComesBackToTheSameHub() {
        north.addUser("ann", "application");
        south.addUser("ann", "application");
        Recorder heard = Recorder.on(north.connect("reader"), "news");
        Hub ann = north.own(
                Waypost.client("ann").login("ann", TestHub.PASSWORD).connect(listenForTcp(north), listenForTcp(south)));
        await().until(() -> !ann.isConnected());

        ann.publish("news", Message.EMPTY);

        assertThat(heard.next().sender().hub()).isEqualTo("north");
    }

    @Test
    void aTcpClientStaysForAMessageThatMayComeBack() throws IOException {
        String address = listenForTcp(north);
        Hub panel = north.own(north.administrator("panel").connect(address));
        northern.freezeTowardsHub();
        panel.peer("@south/boiler").send(Message.ofText("on its way"));
        panel.flush();
        Hub idle = north.own(north.administrator("idle").connect(address));
        await().until(() -> !idle.isConnected());

        northern.sever();

        await().untilAsserted(() -> assertThat(
                        failureOf(panel::flush).original().orElseThrow().text())
                .isEqualTo("on its way"));
    }
}
