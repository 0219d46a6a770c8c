package io.waypost.itests;

import static io.waypost.itests.RawMqtt.bytes;
import static io.waypost.itests.RawMqtt.hex;
import static io.waypost.itests.RawMqtt.packet;
import static io.waypost.itests.RawMqtt.sized;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.waypost.message.Message;
import io.waypost.wire.Names;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ValueSource;

/** What the specifications say of connecting, and of packets that break their rules. */
class MqttPacketsTest extends MqttClients {

    static Stream<Arguments> brokenPackets() {
        byte[] none = sized();
        return Stream.of(
                Arguments.of("1.5.4-1 text is UTF-8", 0x81, packet(0x30, (short) 2, 0xC0, 0x80, none)),
                Arguments.of(
                        "1.5.4-1 no surrogates", 0x81, packet(0x82, (short) 1, none, (short) 3, 0xED, 0xA0, 0x80, 0)),
                Arguments.of("1.5.4-2 no U+0000", 0x81, packet(0x82, (short) 1, none, "a\0", 0)),
                Arguments.of("1.5.5-1 shortest lengths", 0x81, bytes(0xC0, 0x80, 0)),
                Arguments.of("1.5.5 four bytes of length", 0x81, bytes(0x30, 0xFF, 0xFF, 0xFF, 0xFF, 1)),
                Arguments.of("2.1.2 type 0", 0x81, packet(0)),
                Arguments.of("2.1.3-1 flags of PINGREQ", 0x81, packet(0xC1)),
                Arguments.of("2.2.1-3 packet id 0", 0x82, packet(0x32, "a", (short) 0, none)),
                Arguments.of("2.2.2.2 unknown property", 0x81, packet(0x30, "a", sized(99, 0))),
                Arguments.of("3.1.0-2 second CONNECT", 0x82, packet(0x10, "MQTT", 5, 2, (short) 0, none, "b")),
                Arguments.of("3.2.2-15 packet size", 0x95, bytes(0x30, 0xFF, 0xFF, 0xFF, 0x7F)),
                Arguments.of("3.3.1-2 DUP at QoS 0", 0x81, packet(0x38, "a", none)),
                Arguments.of("3.3.1-4 QoS 3", 0x81, packet(0x36, "a", (short) 1, none)),
                Arguments.of("3.3.2-2 wildcard in a topic", 0x90, packet(0x30, "a/+", none)),
                Arguments.of("3.3.2-8 alias 0", 0x94, packet(0x30, "a", sized(35, (short) 0))),
                Arguments.of("3.3.2-9 alias too high", 0x94, packet(0x30, "a", sized(35, (short) 65))),
                Arguments.of("3.3.2-14 wildcard in a response topic", 0x82, packet(0x30, "a", sized(8, "#"))),
                Arguments.of("3.3.2.3 property twice", 0x82, packet(0x30, "a", sized(3, "x", 3, "y"))),
                Arguments.of("3.3.4 alias never set", 0x82, packet(0x30, "", sized(35, (short) 1))),
                Arguments.of("3.3.4-6 identifier in a PUBLISH", 0x82, packet(0x30, "a", sized(11, 1))),
                Arguments.of("4.7.3-2 U+0000 in a topic", 0x81, packet(0x30, "a\0", none)),
                Arguments.of("3.4.2-1 reason of a PUBACK", 0x81, packet(0x40, (short) 1, 0x20)),
                Arguments.of("3.7.2-1 reason of a PUBCOMP", 0x81, packet(0x70, (short) 1, 0x80)),
                Arguments.of("3.6.1-1 flags of PUBREL", 0x81, packet(0x60, (short) 1)),
                Arguments.of("3.8.1-1 flags of SUBSCRIBE", 0x81, packet(0x80, (short) 1, none, "a", 0)),
                Arguments.of("3.8.2.1.2 identifier 0", 0x82, packet(0x82, (short) 1, sized(11, 0), "a", 0)),
                Arguments.of("3.8.3-2 no filter", 0x82, packet(0x82, (short) 1, none)),
                Arguments.of("3.8.3-4 no local and shared", 0x82, packet(0x82, (short) 1, none, "$share/g/a", 4)),
                Arguments.of("3.8.3-5 reserved options", 0x81, packet(0x82, (short) 1, none, "a", 0x40)),
                Arguments.of("3.8.3.1 retain handling 3", 0x82, packet(0x82, (short) 1, none, "a", 0x30)),
                Arguments.of("3.9 SUBACK from a client", 0x82, packet(0x90, (short) 1, none, 0)),
                Arguments.of("3.10.1-1 flags of UNSUBSCRIBE", 0x81, packet(0xA0, (short) 1, none, "a")),
                Arguments.of("3.10.3-2 nothing to unsubscribe", 0x82, packet(0xA2, (short) 1, none)),
                Arguments.of("3.14.2.2.2 late expiry", 0x82, packet(0xE0, 0, sized(17, 5L))),
                Arguments.of("4.7.1-1 # not last", 0x81, packet(0x82, (short) 1, none, "a/#/b", 0)),
                Arguments.of("4.7.1-2 + in a level", 0x81, packet(0x82, (short) 1, none, "a+", 0)),
                Arguments.of("4.7.3-1 empty filter", 0x81, packet(0x82, (short) 1, none, "", 0)),
                Arguments.of("4.8.2-2 wildcard in a share name", 0x82, packet(0x82, (short) 1, none, "$share/+/a", 0)),
                Arguments.of("4.12 AUTH without a method", 0x82, packet(0xF0)));
    }

    @Test
    void aBrokenPacketEndsItsConnectionWithItsReason() throws IOException {
        RawMqtt bystander = connect(5, "bystander");
        Map<Object[], RawMqtt> offenders = new LinkedHashMap<>();
        for (Object[] row : brokenPackets().map(Arguments::get).toList()) {
            offenders.put(row, connect(5, (String) row[0]));
            offenders.get(row).write((byte[]) row[2]);
        }

        assertAll(offenders.entrySet().stream().map(each -> () -> {
            assertThat(each.getValue().read().hex())
                    .as((String) each.getKey()[0])
                    .startsWith("e0:%02x".formatted(each.getKey()[1]));
            each.getValue().assertClosed();
        }));
        bystander.ping();
    }

    @Test
    void aConnectThatCannotBeAcceptedIsAnsweredAsItsVersionSays() throws IOException {
        hub.addUser("nobody");
        byte[] none = sized();
        byte[] login = bytes("ann", TestHub.PASSWORD);
        Map<byte[], String> answers = new LinkedHashMap<>();
        answers.put(packet(0xC0), "");
        answers.put(packet(0x10, "HTTP", 4, 2, (short) 0, "a"), "");
        answers.put(packet(0x10, "MQTT", 4, 3, (short) 0, "a"), "");
        answers.put(packet(0x10, "MQTT", 4, 0x42, (short) 0, "a", "secret"), "");
        answers.put(packet(0x10, "MQTT", 4, 0x22, (short) 0, "a"), "");
        answers.put(packet(0x10, "MQTT", 4, 0x82, (short) 0, "a"), "");
        answers.put(packet(0x10, "MQTT", 6, 2, (short) 0, "a"), "20:0001");
        answers.put(packet(0x10, "MQIsdp", 3, 2, (short) 0, "a"), "20:0001");
        answers.put(packet(0x10, "MQTT", 4, 0xC0, (short) 0, "", login), "20:0002");
        answers.put(packet(0x10, "MQTT", 4, 0xC2, (short) 0, "a", "ann", "wrong"), "20:0004");
        answers.put(packet(0x10, "MQTT", 4, 2, (short) 0, "a"), "20:0005");
        answers.put(packet(0x10, "MQTT", 5, 0x1E, (short) 0, none, "a", none, "w", "w"), "20:0081.*");
        answers.put(packet(0x10, "MQTT", 5, 2, (short) 0, sized(33, (short) 0), "a"), "20:0082.*");
        answers.put(packet(0x10, "MQTT", 5, 0xC2, (short) 0, none, "a", "ann", "wrong"), "20:0086.*");
        answers.put(
                packet(0x10, "MQTT", 5, 0xC6, (short) 0, none, "a", none, "w", "w", "nobody", TestHub.PASSWORD),
                "20:0087.*");
        answers.put(packet(0x10, "MQTT", 5, 2, (short) 0, sized(21, "SCRAM-SHA-1"), "a"), "20:008c.*");
        answers.put(packet(0x10, "MQTT", 5, 0xC6, (short) 0, none, "a", none, "w/#", "w", login), "20:0090.*");

        for (Map.Entry<byte[], String> answer : answers.entrySet()) {
            RawMqtt client = open(4);
            client.write(answer.getKey(), client.publishPacket(RETAIN, "after", 0, "refusal"));
            if (!answer.getValue().isEmpty()) {
                client.expect(answer.getValue());
            }
            client.assertClosed();
        }
        assertThat(hub.connect("reader").subscribe("#", delivery -> {}).recall().join())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void packetsMayComeAllAtOnceOrAByteAtATimeAndOutliveTheirConnection(int version) throws IOException {
        Recorder heard = Recorder.on(hub.connect("reader"), "#");
        for (boolean atOnce : List.of(true, false)) {
            RawMqtt client = open(version);
            byte[] all = bytes(
                    client.connectPacket("ann", "", RawMqtt.CLEAN | WILL, 0, client.will("will", "gone")),
                    packet(0x82, (short) 1, client.properties(), "other", 0),
                    client.publishPacket(0, "a", 0, "x".repeat(200)),
                    packet(0xE0));
            for (byte[] piece : atOnce
                    ? List.of(all)
                    : IntStream.range(0, all.length)
                            .mapToObj(i -> new byte[] {all[i]})
                            .toList()) {
                client.write(piece);
            }
            client.close();

            assertThat(heard.nextText()).hasSize(200);
        }
        awaitClients(0);
        hub.connect("writer").publish("end", Message.ofText("no will"));
        assertThat(heard.nextText()).isEqualTo("no will");
    }

    @Test
    void theConnackStatesTheLimitsAndAssignsAnIdentifier() throws IOException {
        hub.setForMqtt("maxKeepAliveSeconds", 60);
        RawMqtt client = open(5);
        client.write(client.connectPacket("ann", "", 0, 120, RawMqtt.NONE));
        assertThat(client.read().hex())
                .contains(
                        hex(33, (short) 4096),
                        hex(34, (short) 64),
                        hex(19, (short) 60),
                        hex(18, (short) 41, "mqtt-".getBytes(UTF_8)));

        RawMqtt old = open(4);
        old.write(old.connectPacket("ann", "old", RawMqtt.CLEAN, 120, RawMqtt.NONE));
        old.expect("20:0000");
    }

    @Test
    void anyIdentifierIsTakenAndAnOpenListenerNeedsNoLogin() throws IOException {
        connect(4, "@hq").ping();
        connect(5, "é+#/".repeat(300)).ping();
        hub.setForMqtt("listeners", "tcp:127.0.0.1:0;anonymous=true");

        RawMqtt client = open(4);
        client.send(0x10, "MQTT", 4, 2, (short) 0, "a");

        assertThat(client.accepted()).isFalse();
        assertThat(client.subscribe("#", 0)).isEqualTo(0x80);
    }

    @Test
    void aSilentClientIsEndedAndPresenceSaysWhy() throws IOException {
        hub.set("identifySeconds", 1);
        RawMqtt watcher = connect(4, "watcher");
        assertThat(watcher.subscribe("$presence/ann/sensor", 1)).isZero();
        RawMqtt mute = open(4);
        RawMqtt sensor = open(5);
        sensor.write(sensor.connectPacket("ann", "sensor", RawMqtt.CLEAN, 1, RawMqtt.NONE));
        sensor.accepted();

        sensor.assertEnded(0x8D);
        mute.assertClosed();

        assertThat(watcher.next().text()).contains("\"event\":\"joined\"", "MQTT 5.0");
        assertThat(watcher.next().text()).contains("\"event\":\"left\"", "keep-alive of 1 s");
    }

    @Test
    void theHubsOwnEndsHaveTheirReasons() throws IOException {
        RawMqtt kicked = connect(5, "kicked");
        Sites.ask(hub, Names.CLIENT_DISCONNECT, Map.of("client", "ann/kicked", "reconnect", true));
        kicked.assertEnded(0x98);

        RawMqtt last = connect(5, "last");
        hub.set("maxConnections", 1);
        RawMqtt surplus = open(5);
        surplus.write(surplus.connectPacket("ann", "surplus", RawMqtt.CLEAN, 0, RawMqtt.NONE));
        surplus.expect("20:0097.*");

        hub.restart();
        last.assertEnded(0x8B);
    }

    @Test
    void aTakenPortIsReportedAndTheRestRuns() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            hub.setForMqtt(
                    "listeners", "tcp:127.0.0.1:%d, tcp:0.0.0.0:0, tcp:127.0.0.1:0".formatted(taken.getLocalPort()));

            assertThat(hub.problems())
                    .hasSize(2)
                    .anyMatch(problem -> problem.startsWith("MQTT: Cannot listen"))
                    .anyMatch(problem -> problem.contains("needs TLS"));
            connect(4, "other").ping();
        }
    }

    @Test
    void mutatedPacketsEndOnlyTheirOwnConnection() throws IOException {
        RawMqtt bystander = connect(5, "bystander");
        Random random = new Random(7);
        for (int round = 0; round < 400; round++) {
            try (RawMqtt client = new RawMqtt(hub.mqttPort(), 4 + round % 2)) {
                byte[] connect =
                        client.connectPacket("ann", "c" + round % 7, WILL, 5, client.will("w", "x", 24, 1L), 17, 1L);
                byte[] all = bytes(
                        connect,
                        packet(
                                0x82,
                                (short) 1,
                                client.properties(11, 3, 38, "where", "n > 1"),
                                "a/#",
                                2,
                                "$share/g/b",
                                1,
                                "$queue/q",
                                1),
                        client.publishPacket(QOS_2 | RETAIN, "a/b", 2, "x", 35, (short) 1, 2, 9L, 38, "n", "2"),
                        packet(0x62, (short) 2),
                        packet(0x50, (short) 1),
                        packet(0xA2, (short) 3, client.properties(), "a/#"));
                // Wrong passwords would have the user's logins slowed.
                int at = random.nextInt(all.length);
                all[at >= connect.length - 16 && at < connect.length ? all.length - 1 : at] ^=
                        (byte) (1 << random.nextInt(8));
                client.write(all);
            }
            if (round % 20 == 0) {
                awaitClients(1);
            }
        }
        awaitClients(1);

        bystander.ping();
        assertThat(hub.problems()).isEmpty();
    }
}
