package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Connector;
import io.waypost.client.Waypost;
import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import io.waypost.message.Message;
import io.waypost.transport.Pem;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {

    @TempDir
    static Path files;

    @RegisterExtension
    final TestHub hub = TestHub.withMqtt();

    @BeforeAll
    static void makeCertificates() throws Exception {
        for (String name : List.of("first", "second", "sensor", "stranger")) {
            Path store = files.resolve(name + ".p12");
            Program.run(
                            new ProcessBuilder(
                                    Path.of(System.getProperty("java.home"), "bin", "keytool")
                                            .toString(),
                                    "-genkeypair",
                                    "-alias",
                                    "own",
                                    "-keyalg",
                                    "EC",
                                    "-dname",
                                    "O=Example, CN=" + name,
                                    "-ext",
                                    "san=dns:localhost",
                                    "-keystore",
                                    store.toString(),
                                    "-storepass",
                                    "unused"),
                            "")
                    .output();
            KeyStore keys = KeyStore.getInstance(store.toFile(), "unused".toCharArray());
            Files.writeString(
                    pem(name),
                    Pem.encode(
                                    "PRIVATE KEY",
                                    keys.getKey("own", "unused".toCharArray()).getEncoded())
                            + Pem.encode(
                                    "CERTIFICATE", keys.getCertificate("own").getEncoded()));
        }
    }

    private static Path pem(String name) {
        return files.resolve(name + ".pem");
    }

    private void install(String name) throws IOException {
        Files.copy(pem(name), hub.etc.resolve("waypost-tls.pem"), StandardCopyOption.REPLACE_EXISTING);
    }

    @BeforeEach
    void listen() throws IOException {
        install("first");
        hub.addUser("ann", "application");
        hub.set("listeners", "tls:localhost:" + Distribution.freePort());
    }

    private static Connector ann(String trusted) {
        return Waypost.client("ann").login("ann", TestHub.PASSWORD).trust(pem(trusted));
    }

    @Test
    void carries500MessagesOf64KiB() {
        Numbered check = Numbered.on(hub.connect(ann("first")), "a");

        Numbered.publish(hub.connect(ann("first")), "a", 500, 64 * 1024);

        check.awaitAll(500);
    }

    @Test
    void losesNothingToAReceiverWhoseSocketFills() {
        hub.set("maxOutboxBytes", 1 << 20);
        Numbered check = Numbered.on(
                hub.connect(ann("first").listenerBuffer(1000)), "a", delivery -> LockSupport.parkNanos(200_000));

        Numbered.publish(hub.connect(ann("first")), "a", 3000, 10_001);

        check.awaitAll(3000);
    }

    @Test
    void checksTheAuthorityAndTheHostName() {
        String byNumber = hub.address().replace("localhost", "127.0.0.1");

        assertThat(failureOf(() -> hub.connect(ann("second"))).code()).isEqualTo(ErrorCode.UNVERIFIED);
        assertThat(failureOf(() -> ann("first").connect(byNumber)))
                .hasMessageContaining("not trusted for this host")
                .hasMessageContaining("127.0.0.1");
    }

    @Test
    void theConsoleServesHttpsWithTheHubsCertificateOfTheMoment() throws Exception {
        Web web = new Web(hub);
        web.console.configure(Map.of("listeners", "tls:localhost:0"));
        Function<String, Integer> statusTrusting = name -> {
            try (HttpClient client = HttpClient.newBuilder()
                    .sslContext(Pem.context(null, pem(name)))
                    .build()) {
                return client.sendAsync(
                                web.request("ann", "api/status").build(), HttpResponse.BodyHandlers.discarding())
                        .handle((response, failure) -> failure == null ? response.statusCode() : 0)
                        .join();
            }
        };
        assertThat(Stream.of("first", "second").map(statusTrusting)).containsExactly(200, 0);

        install("second");

        await().until(() -> statusTrusting.apply("second") == 200);
    }

    @Test
    void takesANewCertificateWithoutDroppingAnyoneAndKeepsItThroughABadOne() throws IOException {
        Recorder recorder = Recorder.on(hub.connect(ann("first")), "a");

        install("second");
        await().ignoreExceptions().until(() -> hub.connect(ann("second")).isConnected());
        Files.writeString(hub.etc.resolve("waypost-tls.pem"), "half a file");
        await().until(() -> !hub.problems().isEmpty());
        hub.connect(ann("second")).publish("a", Message.ofText("no gap"));

        assertThat(recorder.nextText()).isEqualTo("no gap");
        assertThat(hub.problems())
                .singleElement()
                .asString()
                .contains("holds no PEM certificate", "Still using the previous");
    }

    @Test
    void aClientCertificateLogsInAsItsCommonName() {
        hub.addUser("sensor", "device");
        hub.addUser("stranger", "device");
        hub.set("tlsClientCa", pem("sensor")).set("listeners", hub.address() + ";clientCertificates=optional");
        Function<String, Connector> showing =
                name -> Waypost.client(name).trust(pem("first")).certificate(pem(name), pem(name));
        Recorder recorder = Recorder.on(hub.connect(ann("first")), "#");

        hub.connect(showing.apply("sensor")).publish("devices/sensor/a", Message.EMPTY);

        assertThat(recorder.next().sender().user()).isEqualTo("sensor");
        assertThat(failureOf(() -> hub.connect(showing.apply("stranger"))).code())
                .isEqualTo(ErrorCode.LOGIN_FAILED);
        hub.set("listeners", hub.address() + ";clientCertificates=required");
        assertThatThrownBy(() -> hub.connect(ann("first"))).hasMessageContaining("client certificates");
    }

    @Test
    void aClientCertificateLogsInOverMqttToo() throws IOException {
        hub.addUser("sensor", "device");
        hub.set("tlsClientCa", pem("sensor"));
        int port = Distribution.freePort();
        hub.setForMqtt("listeners", "tls:localhost:%d;clientCertificates=required".formatted(port));
        Recorder recorder = Recorder.on(hub.connect(ann("first")), "#");
        RawMqtt sensor = hub.own(new RawMqtt(
                Pem.context(new Pem.Credentials(pem("sensor"), pem("sensor")), pem("first"))
                        .getSocketFactory()
                        .createSocket("localhost", port),
                4));

        sensor.send(0x10, "MQTT", 4, RawMqtt.CLEAN, (short) 0, "sensor");
        sensor.accepted();
        sensor.publish(MqttClients.QOS_1, "devices/sensor/a", "");

        assertThat(recorder.next().sender().user()).isEqualTo("sensor");
    }

    @Test
    void clientCertificatesNeedTheOperatorsOwnAuthority() {
        hub.set("listeners", hub.address() + ";clientCertificates=required");

        assertThat(hub.status().list("listeners", String.class)).isEmpty();

        assertThat(hub.problems()).singleElement().asString().contains("needs tlsClientCa");
    }

    @Test
    void mixingUpKaAndTlsIsExplained() {
        hub.set("identifySeconds", 1).set("listeners", hub.address() + ",ka:localhost:0");
        List<String> listeners = hub.status().list("listeners", String.class);

        assertThatThrownBy(() -> ann("first").connect(listeners.get(1).replace("ka:", "tls:")))
                .hasMessageContaining("ka or tls");
        assertThatThrownBy(() -> Waypost.client("c").connect(listeners.get(0).replace("tls:", "ka:")))
                .hasMessageContaining("ka or tls");
    }
}
