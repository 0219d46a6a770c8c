package io.waypost.itests;

import static io.waypost.itests.RawMqtt.hex;
import static io.waypost.itests.RawMqtt.packet;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Delivery;
import io.waypost.client.Hub;
import io.waypost.filter.Filter;
import io.waypost.message.Envelope;
import io.waypost.message.Message;
import io.waypost.queued.QueueSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** MQTT clients among native ones, queues, mailboxes and other hubs. */
class MqttOneWorldTest extends MqttClients {

    @RegisterExtension
    final Sites sites = new Sites();

    @Test
    void userPropertiesAreAttributesThatAFilterMayReadAsNumbers() throws IOException {
        Recorder heard = new Recorder();
        hub.connect("rules")
                .subscribe(
                        "plant/#", Filter.parse("celsius > 30 and ok = true and tag has 7 and zone in (1, 2)"), heard);
        RawMqtt sensor = connect(5, "sensor");
        Object[] rest = {38, "ok", "true", 38, "tag", "x", 38, "tag", "7", 38, "zone", "2"};

        sensor.publish(QOS_1, "plant/a", "cold", 38, "celsius", "9", RawMqtt.bytes(rest));
        hub.connect("native")
                .publishConfirmed(
                        "plant/a", Message.of(Map.of("celsius", "99", "ok", true, "tag", List.of(7), "zone", 2)))
                .join();
        sensor.publish(QOS_1, "plant/a", "hot", 38, "celsius", "31.5", RawMqtt.bytes(rest));

        Delivery hot = heard.next();
        assertThat(hot.message().attributes())
                .isEqualTo(Map.of("celsius", "31.5", "ok", "true", "tag", List.of("x", "7"), "zone", "2"));
        assertThat(hot.sender().name()).isEqualTo("ann/sensor");
    }

    @Test
    void aNativeMessageHasItsAttributesAsUserPropertiesAsFarAsMqttCanCarryThem() throws IOException {
        RawMqtt reader = connect(5, "reader");
        reader.subscribe("a", 0, 38, "where", "n > 1");
        Hub writer = hub.connect("writer");

        writer.publish("a", Message.of("n", 1));
        writer.publish(
                "a",
                Message.builder()
                        .attribute("n", 2)
                        .attribute("list", List.of("x", true))
                        .attribute("nul", "\0")
                        .replyTo("no/#")
                        .correlation("c")
                        .extension(Envelope.USER_PROPERTIES, new byte[] {38, 9})
                        .build());

        assertThat(reader.next().properties()).isEqualTo(hex(9, "c", 38, "list", "[\"x\",true]", 38, "n", "2"));
    }

    @Test
    void aFilterInATopicWorksForLiveStoredAndRetainedMessages() throws IOException {
        RawMqtt sensor = connect(4, "sensor");
        sensor.publish(QOS_1 | RETAIN, "plant/a", "{\"celsius\": 10}");
        sensor.publish(QOS_1 | RETAIN, "plant/b", "{\"celsius\": 40, \"unit\": \"a/b\"}");
        for (RawMqtt reader : List.of(connect(4, "live"), resume(4, "lasting", false))) {
            reader.subscribe("$where/body.celsius > 30 and body.unit = 'a%2Fb'/plant/#", 1);
            assertThat(reader.next().topic()).isEqualTo("plant/b");

            sensor.publish(QOS_1, "plant/c", "{\"celsius\": 30}");
            sensor.publish(QOS_1, "plant/d", "{\"celsius\": 31, \"unit\": \"a/b\"}");

            assertThat(reader.next().topic()).isEqualTo("plant/d");
        }
    }

    @Test
    void aQueuesMessageStaysUntilItsPubackAndComesAgainAfterARefusal() throws IOException {
        Hub operator = hub.connect("operator");
        operator.queue("jobs").create(QueueSettings.DEFAULTS.backOff(Duration.ZERO));
        connect(4, "producer").publish(QOS_1, "$queue/jobs", "a.png");
        RawMqtt lost = connect(4, "lost");
        assertThat(lost.subscribe("$queue/jobs", 0)).isEqualTo(0x80);
        lost.subscribe("$queue/jobs", 1);
        assertThat(lost.peek().topic()).isEqualTo("$queue/jobs");
        lost.close();

        RawMqtt worker = connect(5, "worker");
        worker.subscribe("$queue/jobs", 2);
        worker.send(0x40, (short) worker.peek().id(), 0x80);

        assertThat(worker.next().text()).isEqualTo("a.png");
        await().until(() -> operator.queue("jobs").browse().findAny().isEmpty());
    }

    @Test
    void aMailboxIsToldByAnyoneAndReadByItsOwnerAlone() throws IOException {
        hub.addUser("bob");
        RawMqtt ann = connect(5, "ann");

        ann.publish(QOS_1, "$mailbox/bob", "hello");
        hub.connect("boss").mailbox("ann").tell(Message.ofText("for ann")).join();

        assertThat(hub.connectAs("bob")
                        .mailbox("bob")
                        .peek()
                        .orElseThrow()
                        .sender()
                        .user())
                .isEqualTo("ann");
        assertThat(ann.subscribe("$mailbox/bob", 1)).isEqualTo(0x87);
        ann.subscribe("$mailbox/ann", 1);
        assertThat(ann.next().text()).isEqualTo("for ann");
    }

    @Test
    void messagesCrossTheOverlayBothWaysUnderAFilter() throws IOException {
        TestHub north = sites.start(TestHub.withMqtt(), "north");
        TestHub hq = sites.start("hq");
        north.addUser("ann", "application");
        Sites.link(north, hq);
        Recorder heard = new Recorder();
        hq.connect("rules").subscribe("alarms", Filter.parse("level >= 3"), heard);
        RawMqtt sensor = north.own(new RawMqtt(north.mqttPort(), 5));
        sensor.write(sensor.connectPacket("ann", "sensor", 0, 0, RawMqtt.NONE, 17, 60L));
        sensor.accepted();
        sensor.subscribe("commands", 1);
        Sites.awaitWants(north, hq, 1);
        Sites.awaitWants(hq, north, 1);

        sensor.publish(QOS_1, "alarms", "minor", 38, "level", "2");
        sensor.publish(QOS_1 | RETAIN, "alarms", "major", 38, "level", "10");
        hq.connect("panel").publish("commands", Message.ofText("reset"));

        assertThat(heard.nextText()).isEqualTo("major");
        assertThat(sensor.next().text()).isEqualTo("reset");
    }

    private String handshake(String headers) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), hub.mqttPort())) {
            socket.getOutputStream()
                    .write(
                            ("GET /mqtt HTTP/1.1\r\nUpgrade: websocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Protocol: x, mqtt\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
                                            + headers + "\r\n\r\n")
                                    .getBytes(UTF_8));
            // A text frame, which ends the connection.
            socket.getOutputStream().write(RawMqtt.bytes(0x81, 0x80, 0L));
            return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
        }
    }

    @Test
    void aWebSocketFromAForeignOriginIsRefusedUnlessAllowed() throws IOException {
        assertThat(handshake("Host: localhost:1"))
                .contains("101", "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")
                .endsWith("\u0088\u0002\u0003\u00eb");
        assertThat(handshake("Host: localhost:1\r\nOrigin: http://localhost:1")).startsWith("HTTP/1.1 101");
        assertThat(handshake("Host: localhost:1\r\nOrigin: https://example.com"))
                .contains("403", "allowedOrigins");
        assertThat(handshake("Host: example.com:1\r\nOrigin: http://example.com:1"))
                .startsWith("HTTP/1.1 403");

        hub.setForMqtt("allowedOrigins", "https://Example.com:443/");

        assertThat(handshake("Host: localhost:1\r\nOrigin: https://example.com"))
                .startsWith("HTTP/1.1 101");
    }

    @Test
    void packetsMayBeSplitOverWebSocketFramesWithPingsBetween() throws IOException {
        Recorder heard = Recorder.on(hub.connect("reader"), "a");
        CompletableFuture<String> pong = new CompletableFuture<>();
        WebSocket socket = HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .subprotocols("mqtt")
                .buildAsync(URI.create("ws://127.0.0.1:%d/".formatted(hub.mqttPort())), new WebSocket.Listener() {
                    @Override
                    public CompletionStage<?> onPong(WebSocket same, ByteBuffer payload) {
                        pong.complete(UTF_8.decode(payload).toString());
                        return null;
                    }
                })
                .join();
        RawMqtt encoder = open(4);
        byte[] all = RawMqtt.bytes(
                encoder.connectPacket("ann", "page", RawMqtt.CLEAN, 0, RawMqtt.NONE),
                encoder.publishPacket(0, "a", 0, "x".repeat(70_000)));

        socket.sendBinary(ByteBuffer.wrap(all, 0, 5), false).join();
        socket.sendPing(UTF_8.encode("there?")).join();
        socket.sendBinary(ByteBuffer.wrap(all, 5, 200), true).join();
        socket.sendBinary(ByteBuffer.wrap(all, 205, all.length - 205), true).join();

        assertThat(heard.nextText()).isEqualTo("x".repeat(70_000));
        assertThat(pong.join()).isEqualTo("there?");
        socket.abort();
    }

    @Test
    void aSubscribeBehindMoreRetainedMessagesThanAnOutboxHoldsIsAnswered() throws IOException {
        hub.set("maxOutboxBytes", 1 << 20);
        Hub writer = hub.connect("writer");
        IntStream.range(0, 300)
                .mapToObj(n -> writer.retain("t/" + n, Message.ofBody(new byte[30_000])))
                .toList()
                .forEach(CompletableFuture::join);
        RawMqtt reader = connect(5, "reader", 33, (short) 5);

        reader.write(packet(0x82, (short) 1, 0, "t/#", 1), packet(0x82, (short) 2, 0, "other", 1));

        int subacks = 0;
        for (int i = 0; i < 302; i++) {
            RawMqtt.Packet next = reader.read();
            if (next.first() == 0x90) {
                subacks++;
            } else {
                int idAt = 2 + next.rest()[1];
                reader.send(0x40, Arrays.copyOfRange(next.rest(), idAt, idAt + 2));
            }
        }
        assertThat(subacks).isEqualTo(2);
    }
}
