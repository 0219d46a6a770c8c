package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A hub with MQTT and a user {@code ann} for each test, and ways to connect to it. */
abstract class MqttClients {

    static final int QOS_1 = 2;
    static final int QOS_2 = 4;
    static final int RETAIN = 1;
    static final int DUP = 8;
    static final int WILL = 0x04;

    @RegisterExtension
    final TestHub hub = TestHub.withMqtt();

    @BeforeEach
    void addUser() {
        hub.addUser("ann", "application");
    }

    RawMqtt open(int version) throws IOException {
        return hub.own(new RawMqtt(hub.mqttPort(), version));
    }

    /** With a clean start. */
    RawMqtt connect(int version, String clientId, Object... properties) throws IOException {
        RawMqtt client = open(version);
        client.write(client.connectPacket("ann", clientId, RawMqtt.CLEAN, 0, RawMqtt.NONE, properties));
        assertThat(client.accepted()).isFalse();
        return client;
    }

    /** To a session that lasts, and that must be present or not. */
    RawMqtt resume(int version, String clientId, boolean present) throws IOException {
        RawMqtt client = open(version);
        client.write(client.connectPacket("ann", clientId, 0, 0, RawMqtt.NONE, 17, 3600L));
        assertThat(client.accepted()).as("session present").isEqualTo(present);
        return client;
    }

    List<Message> queues() {
        return Sites.ask(hub, QueueNames.LIST, Map.of()).groups("queues");
    }

    void awaitClients(int count) {
        await().until(() -> hub.mqtt.figures().get("mqttClients").equals(count));
    }
}
