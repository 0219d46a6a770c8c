package io.waypost.itests;

import static io.waypost.itests.RawMqtt.hex;
import static io.waypost.itests.RawMqtt.packet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.waypost.client.Hub;
import io.waypost.itests.RawMqtt.Publish;
import io.waypost.message.Message;
import io.waypost.queued.QueueSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the specifications say of publishing and subscribing. */
class MqttMessagesTest extends MqttClients {

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void aMessageComesOnceAtTheLowerOfTheTwoQualities(int version) throws IOException {
        RawMqtt writer = connect(version, "writer");
        for (RawMqtt reader : List.of(connect(version, "live"), resume(version, "lasting", false))) {
            for (int asked = 0; asked <= 2; asked++) {
                assertThat(reader.subscribe("t/+", asked)).isEqualTo(asked);
                for (int sent = 0; sent <= 2; sent++) {
                    writer.publish(sent << 1, "t/a", "at " + sent);

                    assertThat(reader.next())
                            .extracting(Publish::flags, Publish::topic, Publish::text)
                            .containsExactly(Math.min(asked, sent) << 1, "t/a", "at " + sent);
                }
            }
            reader.leave();
        }
    }

    @Test
    void overlappingSubscriptionsGiveOneCopyWithEveryIdentifier() throws IOException {
        RawMqtt writer = connect(5, "writer");
        for (RawMqtt reader : List.of(connect(5, "live"), resume(5, "lasting", false))) {
            reader.subscribe("a/#", 1, 11, 5);
            reader.subscribe("a/+", 2, 11, 6);
            reader.subscribe("+/b", 2, 11, 7, 38, "where", "n = 1");

            writer.publish(QOS_2, "a/b", "x");

            Publish copy = reader.next();
            assertThat(copy.qos()).isEqualTo(2);
            assertThat(copy.properties()).isIn("0b050b06", "0b060b05");
            reader.leave();
        }
    }

    @Test
    void propertiesTravelVerbatimAndTheExpiryCountsDown() throws IOException {
        RawMqtt reader = connect(5, "reader");
        RawMqtt old = connect(4, "old");
        reader.subscribe("a", 0);
        old.subscribe("a", 0);
        Object[] properties = {
            1, 1, 3, "text/plain", 8, "answers", 9, (short) 2, 0xFF, 0, 38, "z", "1", 38, "a", "2", 38, "z", "3"
        };
        RawMqtt writer = connect(5, "writer");

        writer.publish(0, "a", "x", properties);
        writer.publish(0, "a", "y", 2, 0L);
        writer.publish(0, "a", "z", 2, 1000L);

        assertThat(reader.next().properties()).isEqualTo(hex(properties));
        assertThat(reader.next().properties()).matches("02000003[de].");
        assertThat(List.of(old.next().text(), old.next().text())).containsExactly("x", "z");
    }

    @Test
    void aliasesStandForTopicsAndAreNotPassedOn() throws IOException {
        RawMqtt client = connect(5, "client");
        client.subscribe("#", 0);

        client.publish(0, "one", "", 35, (short) 3);
        client.publish(0, "", "", 35, (short) 3);
        client.publish(0, "two", "", 35, (short) 3);
        client.publish(0, "", "", 35, (short) 3);

        for (String topic : List.of("one", "one", "two", "two")) {
            assertThat(client.next()).isEqualTo(new Publish(0, topic, 0, "", ""));
        }
    }

    @Test
    void optionsLeaveOutOwnMessagesAndSayWhenRetainedOnesCome() throws IOException {
        RawMqtt writer = connect(5, "writer");
        for (RawMqtt client : List.of(connect(5, "live"), resume(5, "lasting", false))) {
            writer.publish(QOS_1 | RETAIN, "a", "kept");
            client.subscribe("a", 0x21);
            client.subscribe("a", 0x11);
            writer.publish(QOS_1 | RETAIN, "a", "newer");
            assertThat(client.next()).extracting(Publish::flags, Publish::text).containsExactly(QOS_1, "newer");

            client.subscribe("a", 0x0D);
            assertThat(client.next())
                    .extracting(Publish::flags, Publish::text)
                    .containsExactly(QOS_1 | RETAIN, "newer");
            client.publish(QOS_1, "a", "own");
            writer.publish(QOS_1 | RETAIN, "a", "as published");
            assertThat(client.next())
                    .extracting(Publish::flags, Publish::text)
                    .containsExactly(QOS_1 | RETAIN, "as published");
            client.leave();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void retainedMessagesAreReplacedClearedAndKeptThroughARestart(int version) throws IOException {
        RawMqtt writer = connect(5, "writer");
        writer.publish(RETAIN, "r/a", "old");
        writer.publish(RETAIN, "r/a", "new");
        writer.publish(QOS_2 | RETAIN, "r", "parent");
        writer.publish(QOS_1 | RETAIN, "r/b", "cleared");
        writer.publish(QOS_1 | RETAIN, "r/b", "", 38, "a", "b");
        writer.publish(QOS_1 | RETAIN, "r/c", "expired", 2, 0L);
        writer.publish(QOS_1 | RETAIN, "rr", "other");
        writer.publish(QOS_1, "r/a", "not retained");
        hub.restart();

        RawMqtt reader = connect(version, "reader");
        reader.subscribe("r/#", 1);

        assertThat(reader.next()).extracting(Publish::flags, Publish::text).containsExactly(QOS_1 | RETAIN, "parent");
        assertThat(reader.next()).extracting(Publish::flags, Publish::text).containsExactly(RETAIN, "new");
        connect(version, "later").publish(0, "r/z", "live");
        assertThat(reader.next().text()).isEqualTo("live");
    }

    @Test
    void theClientsReceiveMaximumHoldsMessagesBackButNoAnswer() throws IOException {
        RawMqtt reader = connect(5, "reader", 33, (short) 2);
        reader.subscribe("a", 1);
        reader.subscribe("b", 1);
        Hub writer = hub.connect("writer");
        IntStream.range(0, 3000).forEach(n -> writer.publish("a", Message.ofText(n + " ".repeat(2000))));
        writer.flush();
        Publish first = reader.peek();
        reader.peek();

        reader.publish(QOS_1, "elsewhere", "");
        reader.send(0xA2, (short) 9, reader.properties(), "b", "never");
        reader.expect("b0:0009000011");
        reader.send(0x40, (short) first.id());

        assertThat(reader.peek().text()).startsWith("2 ");
        reader.ping();
    }

    @Test
    void theServersReceiveMaximumIsEnforced() throws IOException {
        hub.setForMqtt("receiveMaximum", 2);
        RawMqtt client = connect(5, "client");
        client.publish(QOS_2, "a", "");
        client.publish(QOS_1, "a", "");
        for (int id = 1; id <= 2; id++) {
            client.write(client.publishPacket(QOS_2, "a", id, ""));
            client.expect("50:000" + id);
        }

        client.write(client.publishPacket(QOS_2, "a", 3, ""));

        client.assertEnded(0x93);
    }

    @Test
    void aMessageTooLargeForAClientIsWithheldAndCountedAndALargeOneArrives() throws IOException {
        RawMqtt small = connect(5, "small", 39, 64L);
        RawMqtt large = connect(4, "large");
        small.subscribe("a", 1);
        large.subscribe("a", 1);
        RawMqtt writer = connect(4, "writer");

        writer.publish(QOS_1, "a", "x".repeat(9_000_000));
        writer.publish(0, "a", "x".repeat(100));
        writer.publish(QOS_1, "a", "fits");

        assertThat(small.next().text()).isEqualTo("fits");
        assertThat(large.next().text().length()).isEqualTo(9_000_000);
        assertThat(hub.mqtt.dropped()).containsEntry("mqtt_too_large", 2L);
    }

    @Test
    void packetIdentifiersGoRoundWithoutLossOrDisorder() throws Exception {
        int count = 70_000;
        List<RawMqtt> readers = List.of(connect(4, "live"), resume(5, "lasting", false));
        for (RawMqtt reader : readers) {
            reader.subscribe("a", 1);
        }
        RawMqtt writer = connect(4, "writer");

        for (int from = 0; from < count; from += 1000) {
            writer.write(IntStream.range(from, from + 1000)
                    .mapToObj(n -> writer.publishPacket(QOS_1, "a", n % 65_535 + 1, "" + n))
                    .toArray(byte[][]::new));
            for (int n = from; n < from + 1000; n++) {
                assertEquals(
                        n % 65_535 + 1, ByteBuffer.wrap(writer.read().rest()).getChar());
                for (RawMqtt reader : readers) {
                    assertEquals("" + n, reader.next().text());
                }
            }
        }
    }

    @Test
    void aRefusalIsNeverAnAcknowledgement() throws IOException {
        hub.addRule("deny application * secret");
        hub.connect("setup").queue("tiny").create(QueueSettings.DEFAULTS.maxMessages(1));
        RawMqtt client = connect(5, "client");
        assertThat(client.subscribe("secret", 1)).isEqualTo(0x87);
        assertThat(client.subscribe("$where/n >/a", 1)).isEqualTo(0x8F);
        client.publish(QOS_1, "$queue/tiny", "fills it");

        client.write(
                client.publishPacket(QOS_1, "$queue/tiny", 1, ""),
                client.publishPacket(QOS_2, "secret", 2, ""),
                client.publishPacket(QOS_1, "$SYS/a", 3, ""),
                client.publishPacket(QOS_1, "$queue/$mqtt/a", 4, ""),
                packet(0x62, (short) 5));

        for (String answer : List.of("40:000197.*", "50:000287.*", "40:000390.*", "40:000490.*", "70:00059200")) {
            client.expect(answer);
        }
        client.publish(0, "secret", "");
        client.assertEnded(0x87);
        RawMqtt old = connect(4, "old");
        assertThat(old.subscribe("secret", 1)).isEqualTo(0x80);
        old.publish(QOS_1, "$SYS/a", "");
        old.write(old.publishPacket(QOS_1, "$queue/tiny", 1, ""));
        old.assertClosed();
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void afterAnUnsubackNothingMoreComes(int version) throws IOException {
        RawMqtt writer = connect(version, "writer");
        for (RawMqtt reader : List.of(connect(version, "live"), resume(version, "lasting", false))) {
            reader.send(0x82, (short) 5, reader.properties(), "a", 1, "$SYS/#", 2, "b", 1);
            reader.expect("90:0005(00)?010201");
            reader.send(0xA2, (short) 6, reader.properties(), "a");
            reader.expect("b0:0006(0000)?");

            writer.publish(QOS_1, "a", "");
            writer.publish(QOS_1, "b", "");

            assertThat(reader.next().topic()).isEqualTo("b");
            reader.leave();
        }
    }

    @Test
    void aSharedSubscriptionGivesEachMessageToOneMemberAndAgainIfThatIsLost() throws IOException {
        RawMqtt first = connect(5, "first", 33, (short) 1);
        RawMqtt second = connect(5, "second", 33, (short) 1);
        RawMqtt otherGroup = connect(4, "other");
        RawMqtt writer = connect(4, "writer");
        writer.publish(QOS_1 | RETAIN, "jobs/a", "retained");
        assertThat(first.subscribe("$share/g/jobs/+", 2)).isOne();
        second.subscribe("$share/g/jobs/+", 1);
        otherGroup.subscribe("$share/h/jobs/+", 0);

        writer.publish(QOS_1, "jobs/a", "1");
        writer.publish(QOS_1, "jobs/a", "2");

        String lost = first.peek().text();
        assertThat(Set.of(lost, second.next().text())).containsExactlyInAnyOrder("1", "2");
        assertThat(List.of(otherGroup.next().text(), otherGroup.next().text())).containsExactly("1", "2");
        first.close();
        assertThat(second.next()).extracting(Publish::topic, Publish::text).containsExactly("jobs/a", lost);
        second.leave();
        otherGroup.leave();
        await().until(() -> queues().isEmpty());
    }

    @Test
    void aSubscriberThatReadsNothingIsShedAndItsPublisherGoesOn() throws IOException {
        hub.set("stallSeconds", 1).set("maxOutboxBytes", 1 << 20);
        connect(4, "frozen").subscribe("a", 0);
        RawMqtt writer = connect(4, "writer");

        for (int i = 0; i < 600; i++) {
            writer.publish(0, "a", "x".repeat(50_000));
        }
        writer.publish(QOS_1, "a", "");

        awaitClients(1);
        assertThat(hub.status().groups("shed")).singleElement().asString().contains("frozen");
    }

    @Test
    void aClientThatTakesAliasesIsGivenThem() throws IOException {
        RawMqtt client = connect(5, "client", 34, (short) 1);
        client.subscribe("#", 0);

        for (String topic : List.of("one", "two", "one")) {
            client.publish(0, topic, "");
        }

        assertThat(client.next()).isEqualTo(new Publish(0, "one", 0, "230001", ""));
        assertThat(client.next()).isEqualTo(new Publish(0, "two", 0, "", ""));
        assertThat(client.next()).isEqualTo(new Publish(0, "", 0, "230001", ""));
    }
}
