package io.waypost.itests;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.wire.Frames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whatever one connection does, the hub tells it why it ends, and a bystander notices nothing. */
class BadClientsTest {

    @RegisterExtension
    final TestHub hub = new TestHub();

    private Hub bystander;
    private Recorder heard;

    @BeforeEach
    void connectBystander() {
        bystander = hub.connect("bystander");
        heard = Recorder.on(bystander, "bystander");
    }

    @AfterEach
    void bystanderIsUnharmed() {
        bystander.publish("bystander", Message.ofText("still here"));
        assertThat(heard.nextText()).isEqualTo("still here");
    }

    @Test
    void garbageEndsItsConnection() throws IOException {
        RawClient client = hub.raw();

        client.send("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII));

        assertThat(client.expectEnd()).hasMessageContaining("over the limit of 4096 before login");
    }

    @Test
    void anOversizedFrameIsRefusedBeforeItsBytesArrive() throws IOException {
        RawClient client = hub.raw("greedy");

        client.send(new ByteWriter().writeInt(1 << 30).toArray());

        assertThat(client.expectEnd()).hasMessageContaining("maxMessageBytes");
    }

    @Test
    void silenceAndHalfAHandshakeRunOutOfTime() throws IOException {
        hub.set("identifySeconds", 1);
        RawClient silent = hub.raw();
        RawClient half = hub.raw();

        half.send(Arrays.copyOf(half.answerGreeting("half", "admin", "x"), 40));

        assertThat(silent.expectEnd()).hasMessageContaining("identifySeconds");
        assertThat(half.expectEnd().code()).isEqualTo(ErrorCode.TIMEOUT);
    }

    @Test
    void aRecordedHandshakeCannotBeReplayed() throws IOException {
        hub.addUser("ann", "admin");
        RawClient original = hub.raw();
        byte[] recorded = original.answerGreeting("ann", "ann", TestHub.PASSWORD);
        original.send(recorded);
        original.expect(Frames.WELCOME);
        RawClient replay = hub.raw();
        replay.expect(Frames.IDENTIFY);

        replay.send(recorded);

        assertThat(replay.expectEnd()).hasMessageContaining("not sealed to this connection");
    }

    @Test
    void nothingIsPublishedBeforeALogin() throws IOException {
        RawClient client = hub.raw();

        client.send(RawClient.publication(0, "bystander", Message.ofText("forged")));

        assertThat(client.expectEnd().code()).isEqualTo(ErrorCode.PROTOCOL);
    }

    @Test
    void aClientCannotStampOrMalformAMessage() throws IOException {
        RawClient stamper = hub.raw("stamper");
        RawClient mangler = hub.raw("mangler");

        stamper.send(Frames.frame(Frames.STAMP, out -> out.writeLong(0)));
        mangler.send(Frames.frame(
                Frames.PUBLISH, out -> out.writeVarint(0).writeText("bystander").write(new byte[] {0, 3, 1, 'a', 99})));

        assertThat(stamper.expectEnd()).hasMessageContaining("type 12");
        assertThat(mangler.expectEnd()).hasMessageContaining("99 is not a type");
    }

    @Test
    void aBadRequestIsRefusedAndTheConnectionGoesOn() throws IOException {
        RawClient client = hub.raw("client");

        for (String topic : List.of("a/#", "$SYS/a", "", "x".repeat(1025))) {
            client.send(RawClient.publication(7, topic, Message.EMPTY));
            ByteReader refusal = client.expect(Frames.REFUSAL);
            assertThat(refusal.readVarint()).isEqualTo(7);
            assertThat(Frames.readFailure(refusal).getMessage()).containsIgnoringCase("topic");
        }
    }

    @Test
    void mutatedRequestsEndAtMostTheirOwnConnection() throws IOException {
        hub.set("serviceWaitSeconds", 1);
        Random random = new Random(1);
        List<byte[]> samples = List.of(
                RawClient.publication(1, "a/b", Message.of("n", List.of(1, Map.of("k", "v")))),
                Frames.frame(
                        Frames.SUBSCRIBE,
                        out -> out.write(new byte[] {1, 1, 0, 1, 1}).writeText("a/+")),
                Frames.frame(Frames.UNSUBSCRIBE, out -> out.write(new byte[] {1, 2, 1, 2})),
                Frames.frame(
                        Frames.BACKLOG,
                        out -> out.writeLong(1).writeVarint(1).writeLong(1).writeByte(1)),
                Frames.frame(
                        Frames.ACTION,
                        out -> Message.of("topic", "a")
                                .writeTo(out.writeVarint(1).writeText("subscription-list"))));
        List<RawClient> clients = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            byte[] frame = samples.get(i % samples.size()).clone();
            frame[4 + random.nextInt(frame.length - 4)] ^= (byte) (1 << random.nextInt(8));
            clients.add(hub.raw("mutant"));
            clients.get(i)
                    .send(new ByteWriter()
                            .write(frame)
                            .write(Frames.frame(Frames.PING, ByteWriter::size))
                            .toArray());
        }

        // Each ends on a PING with no id at the latest, and none by a fault in the hub.
        for (RawClient client : clients) {
            assertThat(client.expectEnd().code()).isEqualTo(ErrorCode.PROTOCOL);
        }
    }

    @Test
    void aClientWithoutHeartbeatsIsDroppedAndAQuietOneWithThemIsNot() throws IOException {
        hub.set("heartbeatSeconds", 1);
        Hub quiet = hub.connect("quiet");
        Recorder recorder = Recorder.on(quiet, "a");

        assertThat(hub.raw("dead").expectEnd()).hasMessageContaining("no heartbeat for 3 s");

        quiet.publish("a", Message.ofText("no gap before this"));
        assertThat(recorder.nextText()).isEqualTo("no gap before this");
    }

    @Test
    void silentConnectionsCannotKeepOthersFromLoggingIn() throws IOException {
        hub.set("maxPendingLogins", 3).set("identifySeconds", 600);
        List<RawClient> silent = List.of(hub.raw(), hub.raw(), hub.raw());

        Hub honest = hub.connect(hub.administrator("honest").waitForHub(Recorder.PATIENCE));

        assertThat(honest.isConnected()).isTrue();
        assertThat(silent.get(0).expectEnd()).hasMessageContaining("maxPendingLogins");
    }

    @Test
    void connectionsAreCapped() {
        hub.set("maxConnections", 2);
        hub.connect("second");

        assertThatThrownBy(() -> hub.connect("third")).hasMessageContaining("maxConnections");
    }
}
