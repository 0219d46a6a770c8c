package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.client.Observer;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.Verdict;
import io.waypost.harness.Distribution;
import io.waypost.message.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReconnectTest {

    @RegisterExtension
    final TestHub hub = new TestHub();

    @Test
    void restoresSubscriptionsReportsTheGapAndSendsWhatWaitedInOrder() {
        Hub client = hub.connect("client");
        Recorder recorder = Recorder.on(client, "a/#", "b");
        client.subscribe("gone", recorder).close();
        List<String> events = new CopyOnWriteArrayList<>();
        client.observe(new Observer() {
            @Override
            public void disconnected(WaypostException cause) {
                events.add(cause.code().name());
            }

            @Override
            public void reconnected() {
                events.add("back");
            }
        });

        hub.stop();
        await().until(() -> !client.isConnected());
        client.publish("gone", Message.EMPTY);
        IntStream.range(0, 5000)
                .forEach(number ->
                        client.publish(number % 2 == 0 ? "a/x" : "b", Message.ofText(number + " ".repeat(100))));
        hub.start();

        assertThat(recorder.nextGap().reason()).isEqualTo("The hub is stopping.");
        IntStream.range(0, 5000)
                .forEach(number -> assertThat(recorder.nextText().strip()).isEqualTo("" + number));
        client.flush();
        await().until(() -> events, List.of("SHUTDOWN", "back")::equals);
    }

    @Test
    void movesOnToTheNextAddress() throws IOException {
        Relay relay = hub.own(new Relay(hub.address()));
        Hub client = hub.own(hub.administrator("client")
                .connect("ka:127.0.0.1:" + Distribution.freePort(), relay.address(), hub.address()));
        Recorder recorder = Recorder.on(client, "a");

        relay.close();

        assertThat(recorder.nextGap().code()).isEqualTo(ErrorCode.DISCONNECTED);
        hub.connect("other").publish("a", Message.ofText("after the gap"));
        assertThat(recorder.nextText()).isEqualTo("after the gap");
    }

    @Test
    void saysSoWhenPublicationsMayHaveGoneDownWithTheConnection() throws IOException {
        Relay relay = hub.own(new Relay(hub.address()));
        Hub client = hub.own(hub.administrator("client").connect(relay.address()));
        client.flush();
        relay.freezeTowardsHub();
        client.publish("a", Message.EMPTY);
        CompletableFuture<Integer> confirmed = client.publishConfirmed("a", Message.EMPTY);
        await().until(() -> relay.bytesHeld() > 0);

        relay.cut();
        relay.thaw();

        assertThatThrownBy(client::flush).hasMessageContaining("may not have reached the hub");
        await().until(confirmed::isDone);
        assertThat(client.publishConfirmed("a", Message.EMPTY).join()).isZero();
    }

    @Test
    void whatWasSentOnALostConnectionNeverOvertakesWhatIsSentOnTheNext() throws IOException {
        Recorder recorder = Recorder.on(hub.connect("receiver"), "#");
        Relay relay = hub.own(new Relay(hub.address()));
        Hub client = hub.own(hub.administrator("client").connect(relay.address(), hub.address()));
        Semaphore stuck = new Semaphore(0);
        CompletableFuture<Session> old = new CompletableFuture<>();
        hub.broker.addAuthorizer((session, request) -> {
            if (old.complete(session)) {
                stuck.acquireUninterruptibly();
            }
            return Verdict.accept();
        });
        CompletableFuture<Integer> first = client.publishConfirmed("old", Message.EMPTY);
        old.join();

        relay.cutClientsOnly();
        await().until(first::isDone);
        client.publishConfirmed("new", Message.EMPTY).join();
        stuck.release();

        assertThat(old.join().isOpen()).isFalse();
        assertThat(recorder.next().topic()).isEqualTo("new");
        await().during(Duration.ofMillis(300)).until(recorder::isEmpty);
    }

    @Test
    void aSubscriptionUnderWayWhenTheBrokerRestartsEndsUpAtTheNewOne() {
        Hub client = hub.connect("client");
        Semaphore stuck = new Semaphore(0);
        hub.broker.addAuthorizer((session, request) -> {
            stuck.acquireUninterruptibly();
            return Verdict.accept();
        });
        CompletableFuture<Recorder> subscribing = CompletableFuture.supplyAsync(() -> Recorder.on(client, "a"));
        await().until(stuck::hasQueuedThreads);

        hub.stopBroker();
        hub.startBroker();
        stuck.release();

        subscribing.join();
        assertThat(client.publishConfirmed("a", Message.EMPTY).join()).isEqualTo(1);
    }

    @Test
    void findsOutByHeartbeatThatTheHubHasGoneSilent() throws IOException {
        hub.set("heartbeatSeconds", 1);
        Relay relay = hub.own(new Relay(hub.address()));
        Recorder recorder =
                Recorder.on(hub.own(hub.administrator("client").connect(relay.address(), hub.address())), "a");

        relay.freezeTowardsClient();

        assertThat(recorder.nextGap().reason()).isEqualTo("The hub sent no heartbeat for 3 s.");
    }

    @Test
    void givesUpWaitingAfterItsTimeOutAndSaysWhatWasNeverSent() {
        Hub client = hub.administrator("client")
                .timeout(Duration.ofMillis(300))
                .sendBuffer(1000)
                .connect(hub.address());
        hub.stop();
        await().until(() -> !client.isConnected());

        client.publish("a", Message.ofBody(new byte[1000]));

        assertThatThrownBy(() -> client.publish("a", Message.EMPTY)).hasMessageContaining("send buffer is full");
        assertThat(failureOf(() -> client.subscribe("a", new Recorder())).code())
                .isEqualTo(ErrorCode.TIMEOUT);
        assertThatThrownBy(client::close).hasMessageContaining("never sent");
        hub.start();
    }

    @Test
    void subscriptionsComeBackWithTheBrokerOnTheSameConnection() {
        Hub client = hub.connect("client");
        Recorder recorder = Recorder.on(client, "a");

        hub.stopBroker();
        assertThat(hub.status().list("waitingFor", String.class)).containsExactly("broker");
        hub.startBroker();

        assertThat(recorder.nextGap().reason()).contains("broker was stopped");
        client.publish("a", Message.ofText("again"));
        assertThat(recorder.nextText()).isEqualTo("again");
        assertThat(hub.broker.clientsOf("a"))
                .singleElement()
                .extracting(Session::address)
                .asString()
                .endsWith(".1");
    }

    @Test
    void aStoppingHubFirstDeliversWhatItHasTaken() {
        Numbered check = Numbered.on(hub.connect("receiver"), "a");
        Numbered.publish(hub.connect("sender"), "a", 3, 8 << 20);

        hub.stop();

        check.awaitAccounted(3);
        hub.start();
    }

    @Test
    void leavesNoThreadOnceClosed() {
        hub.connect("client").close();
        hub.stop();

        await().until(
                        () -> Thread.getAllStackTraces().keySet().stream()
                                .map(Thread::getName)
                                .filter(name -> name.matches("waypost.*|Processor.*|Nio.*"))
                                .toList(),
                        List::isEmpty);
        hub.start();
    }
}
