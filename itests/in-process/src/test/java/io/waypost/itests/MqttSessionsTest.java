package io.waypost.itests;

import static io.waypost.itests.RawMqtt.hex;
import static io.waypost.itests.RawMqtt.packet;
import static io.waypost.itests.RawMqtt.sized;
import static io.waypost.itests.Recorder.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Delivery;
import io.waypost.client.Hub;
import io.waypost.itests.RawMqtt.Publish;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import io.waypost.store.StoreFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sessions, takeovers and wills. */
class MqttSessionsTest extends MqttClients {

    private RawMqtt withWill(int version, int flags, String text, long expiry, Object... willProperties)
            throws IOException {
        RawMqtt client = open(version);
        client.write(client.connectPacket(
                "ann", "sensor", WILL | flags, 0, client.will("state", text, willProperties), 17, expiry));
        client.accepted();
        return client;
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void aSessionKeepsItsSubscriptionsAndMessagesThroughARestartUntilACleanStart(int version) throws IOException {
        RawMqtt valve = resume(version, "valve", false);
        valve.subscribe("commands", 1);
        valve.subscribe("news", 0);
        valve.leave();
        hub.connect("panel")
                .publishConfirmed("commands", Message.ofText("open"))
                .join();
        hub.restart();
        connect(version, "writer").publish(QOS_2, "commands", "close");

        valve = resume(version, "valve", true);

        assertThat(valve.next()).extracting(Publish::flags, Publish::text).containsExactly(QOS_1, "open");
        assertThat(valve.next().text()).isEqualTo("close");
        hub.connect("panel").publish("news", Message.ofText("live"));
        assertThat(valve.next().text()).isEqualTo("live");
        connect(version, "valve").leave();
        resume(version, "valve", false);
        await().until(() -> queues().isEmpty());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatWasUnacknowledgedComesAgainInOrderUnderItsOldIdentifier(boolean restart) throws IOException {
        RawMqtt reader = resume(4, "reader", false);
        reader.subscribe("a", 2);
        RawMqtt writer = connect(4, "writer");
        for (int flags : new int[] {QOS_1, QOS_2, QOS_2, QOS_1}) {
            writer.publish(flags, "a", "");
        }
        List<Publish> sent = List.of(reader.peek(), reader.peek(), reader.peek(), reader.peek());
        reader.send(0x40, (short) sent.get(0).id());
        reader.send(0x50, (short) sent.get(1).id());
        reader.expect("62:%04x".formatted(sent.get(1).id()));
        reader.close();
        if (restart) {
            hub.restart();
        }

        reader = resume(4, "reader", true);

        reader.expect("62:%04x".formatted(sent.get(1).id()));
        assertThat(reader.peek())
                .isEqualTo(new Publish(DUP | QOS_2, "a", sent.get(2).id(), "", ""));
        assertThat(reader.peek())
                .isEqualTo(new Publish(DUP | QOS_1, "a", sent.get(3).id(), "", ""));
    }

    @Test
    void anUnacknowledgedRetainedMessageComesAgainToo() throws IOException {
        connect(5, "writer").publish(QOS_1 | RETAIN, "a", "kept");
        RawMqtt reader = resume(5, "reader", false);
        reader.subscribe("a", 1);
        int id = reader.peek().id();

        assertThat(resume(4, "reader", true).next()).isEqualTo(new Publish(DUP | QOS_1 | RETAIN, "a", id, "", "kept"));
    }

    @Test
    void aQos2MessageThatIsSentAgainAfterARestartIsPublishedOnce() throws IOException {
        hub.connect("setup").queue("audit").bind("a");
        RawMqtt writer = resume(4, "writer", false);
        writer.write(writer.publishPacket(QOS_2, "a", 9, "once"));
        writer.expect("50:0009");
        hub.restart();

        writer = resume(4, "writer", true);
        writer.write(writer.publishPacket(QOS_2 | DUP, "a", 9, "once"), packet(0x62, (short) 9));
        writer.expect("50:0009");
        writer.expect("70:0009");
        hub.restart();
        writer = resume(4, "writer", true);
        writer.write(writer.publishPacket(QOS_2, "a", 9, "another"));
        writer.expect("50:0009");

        assertThat(hub.connect("reader")
                        .queue("audit")
                        .browse()
                        .map(entry -> entry.message().text()))
                .containsExactly("once", "another");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "$queue/audit"})
    void aQos2MessageIsKeptOnceIfTheHubGetsNoFurtherThanKeepingIt(String topic) throws IOException {
        AtomicBoolean dead = new AtomicBoolean();
        hub.mqttStoreWrapper = real -> new WatchedStore(real, () -> {
            if (dead.get()) {
                throw new StoreFailure("The disk has failed.");
            }
        });
        hub.restart();
        hub.connect("setup").queue("audit").bind("a");
        RawMqtt writer = resume(4, "writer", false);
        dead.set(true);
        writer.write(writer.publishPacket(QOS_2, topic, 7, "once"));
        writer.assertClosed();
        hub.stop();
        dead.set(false);
        hub.start();

        writer = resume(4, "writer", true);
        writer.publish(QOS_2 | DUP, topic, "once");
        writer.publish(QOS_2 | DUP, topic, "another");

        assertThat(Jobs.bodiesIn(hub.connect("reader").queue("audit"))).containsExactly("once", "another");
    }

    @Test
    void aSessionEndsWithItsExpiryOrWhenItsClientOrAnOperatorSays() throws IOException {
        RawMqtt brief = connect(5, "brief", 17, 1L);
        brief.subscribe("a", 1);
        brief.leave();
        resume(5, "done", false).send(0xE0, 0, sized(17, 0L));
        RawMqtt removed = resume(5, "42", false);
        assertThat(Sites.ask(hub, "mqtt-session-list", Map.of()).groups("sessions"))
                .anyMatch(row -> row.string("clientId").equals("42") && row.bool("connected"));

        Sites.ask(hub, "mqtt-session-delete", Map.of("user", "ann", "clientId", 42));

        removed.assertEnded(0x8E);
        await().until(() -> hub.mqtt.figures().get("mqttSessions").equals(0) && queues().isEmpty());
        hub.restart();
        resume(5, "brief", false);
    }

    @Test
    void afterAStormOfTakeoversOneConnectionIsLeftAndItsSubscriptionLives() throws IOException {
        List<RawMqtt> rivals = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            RawMqtt rival = open(4);
            rival.write(rival.connectPacket("ann", "same", 0, 0, RawMqtt.NONE), packet(0x82, (short) 1, "a", 1));
            rivals.add(rival);
        }
        awaitClients(1);
        RawMqtt last = resume(5, "same", true);
        last.subscribe("a", 1);

        connect(4, "writer").publish(QOS_1, "a", "alive");

        assertThat(last.next().text()).isEqualTo("alive");
        assertThat(queues()).hasSize(1);
        resume(5, "same", true);
        last.assertEnded(0x8E);
    }

    @Test
    void oneUserCannotTakeOverAnothersSessionOrReadItsQueue() throws IOException {
        hub.addUser("bob", "application");
        RawMqtt ann = resume(4, "same", false);
        ann.subscribe("a", 1);
        RawMqtt bob = open(5);

        bob.write(bob.connectPacket("bob", "same", 0, 0, RawMqtt.NONE));

        assertThat(bob.accepted()).isFalse();
        ann.ping();
        String queue = queues().get(0).string("name");
        assertThat(bob.subscribe("$queue/" + queue, 1)).isEqualTo(0x8F);
        assertThat(failureOf(() -> hub.connectAs("bob")
                                .action(QueueNames.BROWSE)
                                .request(Message.of("queue", queue))
                                .join())
                        .code())
                .isEqualTo(ErrorCode.DENIED);
    }

    @Test
    void aStoredSubscriptionDoesNotOutliveItsPermission() throws IOException {
        RawMqtt reader = resume(4, "reader", false);
        reader.subscribe("secret", 1);
        reader.subscribe("open", 1);
        reader.leave();
        Hub writer = hub.connect("writer");
        writer.publishConfirmed("secret", Message.ofText("before")).join();
        hub.addRule("deny application subscribe secret");
        writer.publishConfirmed("secret", Message.ofText("after")).join();
        writer.publishConfirmed("open", Message.ofText("allowed")).join();

        assertThat(resume(4, "reader", true).next().text()).isEqualTo("allowed");
    }

    @Test
    void aSleepingSessionThatFillsUpBlocksNobodyAndLosesNothing() throws IOException {
        hub.setForMqtt("maxQueuedMessages", 3);
        RawMqtt sleeper = resume(4, "sleeper", false);
        sleeper.subscribe("a", 1);
        sleeper.leave();
        awaitClients(0);
        RawMqtt writer = connect(4, "writer");

        for (int n = 0; n < 6; n++) {
            writer.publish(QOS_1, "a", "" + n);
        }
        hub.restart();

        resume(4, "sleeper", false);
        Message dead = queues().get(0);
        assertThat(dead.string("name")).matches("mqtt/.*/dead");
        assertThat(dead.toString()).contains("sleeper");
        assertThat(hub.connect("operator")
                        .queue(dead.string("name"))
                        .browse()
                        .map(entry -> entry.message().text()))
                .containsExactly("0", "1", "2", "3");
    }

    @Test
    void aMessageThatExpiresWhileItsSessionSleepsIsNotDelivered() throws IOException {
        RawMqtt reader = resume(5, "reader", false);
        reader.subscribe("a", 1);
        reader.leave();
        RawMqtt writer = connect(5, "writer");
        writer.publish(QOS_1, "a", "stale", 2, 0L);
        writer.publish(QOS_1, "a", "fresh", 2, 600L);

        assertThat(resume(5, "reader", true).next().text()).isEqualTo("fresh");
    }

    @Test
    void aWillIsPublishedUnlessItsClientLeavesInOrder() throws IOException {
        RawMqtt reader = connect(5, "reader");
        reader.subscribe("state", 0x0A);

        withWill(4, RawMqtt.CLEAN, "not this", 0).leave();
        withWill(4, RawMqtt.CLEAN | 0x28, "closed", 0).close();
        assertThat(reader.next()).extracting(Publish::flags, Publish::text).containsExactly(QOS_1 | RETAIN, "closed");
        withWill(5, RawMqtt.CLEAN, "asked for", 0, 38, "b", "1", 38, "a", "2").send(0xE0, 4);
        assertThat(reader.next()).isEqualTo(new Publish(0, "state", 0, hex(38, "b", "1", 38, "a", "2"), "asked for"));
        withWill(5, RawMqtt.CLEAN, "broken", 0).send(0);
        assertThat(reader.next().text()).isEqualTo("broken");
    }

    @Test
    void aHalfOpenConnectionsWillComesBeforeItsSuccessorSpeaksAndNeverFiresThatOnes() throws IOException {
        Recorder heard = Recorder.on(hub.connect("reader"), "state");
        RawMqtt halfOpen = withWill(4, 0, "first is gone", 0);
        RawMqtt successor = withWill(4, 0, "second is gone", 0);
        successor.publish(QOS_1, "state", "online");

        halfOpen.close();
        awaitClients(1);
        successor.publish(QOS_1, "state", "still online");

        Delivery will = heard.next();
        assertThat(will.message().text() + " " + will.sender().name()).isEqualTo("first is gone ann/sensor");
        assertThat(List.of(heard.nextText(), heard.nextText())).containsExactly("online", "still online");
    }

    @Test
    void aDelayedWillWaitsAndIsCalledOffByAReturn() throws IOException {
        Recorder heard = Recorder.on(hub.connect("reader"), "state");
        withWill(5, 0, "called off", 3600, 24, 3600L).close();
        withWill(5, 0, "after its delay", 3600, 24, 1L).close();
        assertThat(heard.nextText()).isEqualTo("after its delay");

        withWill(5, 0, "with its session", 1, 24, 3600L).close();
        assertThat(heard.nextText()).isEqualTo("with its session");

        withWill(5, 0, "at a clean start", 3600, 24, 3600L).close();
        connect(5, "sensor");
        assertThat(heard.nextText()).isEqualTo("at a clean start");
    }

    @Test
    void theWillOfAClientThatARestartCutOffIsPublishedAfterwards() throws IOException {
        withWill(4, RawMqtt.CLEAN | 0x20, "offline", 0);

        hub.restart();

        RawMqtt reader = connect(4, "reader");
        reader.subscribe("state", 0);
        assertThat(reader.next().text()).isEqualTo("offline");
    }

    @Test
    void sessionsPastTheirBudgetAreRefusedByName() throws IOException {
        hub.setForMqtt("sessionBudgetBytes", 2000);
        RawMqtt first = resume(5, "first", false);
        assertThat(first.subscribe("a".repeat(100), 0)).isEqualTo(0x97);

        RawMqtt second = open(5);
        second.write(second.connectPacket("ann", "second", 0, 0, RawMqtt.NONE));

        assertThat(new String(second.read().rest(), UTF_8)).contains("sessionBudgetBytes");
    }

    @Test
    void aSharedSubscriptionThatFillsUpCostsItsMembersNothingElse() throws IOException {
        hub.setForMqtt("maxQueuedMessages", 2);
        RawMqtt member = resume(4, "member", false);
        member.subscribe("$share/g/jobs", 1);
        member.subscribe("own", 1);
        member.leave();
        awaitClients(0);
        RawMqtt writer = connect(4, "writer");
        for (String topic : List.of("own", "jobs", "jobs", "jobs")) {
            writer.publish(QOS_1, topic, "earlier");
        }

        member = resume(4, "member", true);

        assertThat(member.next().topic()).isEqualTo("own");
        writer.publish(QOS_1, "jobs", "later");
        assertThat(member.next().text()).isEqualTo("later");
    }

    @Test
    void aNewcomerCanJoinASharedSubscriptionThatHasFilledUp() throws IOException {
        hub.setForMqtt("maxQueuedMessages", 1);
        RawMqtt away = resume(4, "away", false);
        away.subscribe("$share/g/jobs", 1);
        away.leave();
        awaitClients(0);
        RawMqtt newcomer = connect(4, "newcomer");
        newcomer.publish(QOS_1, "jobs", "");
        newcomer.publish(QOS_1, "jobs", "");

        assertThat(newcomer.subscribe("$share/g/jobs", 1)).isOne();
    }
}
