package io.waypost.itests.karaf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import io.waypost.transport.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.eclipse.paho.mqttv5.client.MqttConnectionOptions;
import org.eclipse.paho.mqttv5.common.MqttMessage;
import org.eclipse.paho.mqttv5.common.packet.MqttProperties;
import org.eclipse.paho.mqttv5.common.packet.UserProperty;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Paho's, HiveMQ's and Mosquitto's clients against the distribution, and the examples in docs/mqtt.md. */
class MqttIT {

    private static final String PASSWORD = "secret";

    @TempDir
    static Path folder;

    private static Distribution hub;

    @BeforeAll
    static void start() throws IOException {
        hub = new Distribution(Distribution.archive(), folder.resolve("hub"));
        hub.set(
                "io.waypost.mqtt",
                "listeners",
                "tcp:127.0.0.1:%d, tls:127.0.0.1:%d".formatted(Distribution.freePort(), Distribution.freePort()));
        hub.start();
        Path password = Files.writeString(folder.resolve("password"), PASSWORD);
        hub.shell(
                        "waypost:user-add ann --role application --password-file '%s'".formatted(password),
                        "waypost:tls-setup localhost --listen tls:127.0.0.1:0")
                .output();
        Clients.awaitThat("the TLS listener", () -> hub.addresses("mqtt").size() == 2);
    }

    @AfterAll
    static void stop() {
        hub.close();
    }

    private static String uri(String scheme) {
        return scheme + "://localhost"
                + hub.addresses("mqtt").get(scheme.matches("ssl|wss") ? 1 : 0).replaceFirst(".*:", ":");
    }

    private static MqttConnectOptions options(String scheme, boolean clean) {
        MqttConnectOptions options = new MqttConnectOptions();
        options.setUserName("ann");
        options.setPassword(PASSWORD.toCharArray());
        options.setCleanSession(clean);
        options.setMaxInflight(1000);
        if (scheme.matches("ssl|wss")) {
            options.setSocketFactory(
                    Pem.contextTrusting(null, Pem.certificates(hub.etc().resolve("waypost-ca.pem")))
                            .getSocketFactory());
        }
        return options;
    }

    private static Mqtt5BlockingClient hiveMq(String id) {
        return Mqtt5Client.builder()
                .identifier(id)
                .serverHost("127.0.0.1")
                .serverPort(hub.mqttPort())
                .simpleAuth()
                .username("ann")
                .password(PASSWORD.getBytes(UTF_8))
                .applySimpleAuth()
                .buildBlocking();
    }

    private static Mqtt5Publish next(Mqtt5BlockingClient.Mqtt5Publishes publishes) throws InterruptedException {
        return publishes.receive(60, TimeUnit.SECONDS).orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "ssl", "ws", "wss"})
    void pahoSendsAndReceivesAtEachQualityOverEachTransport(String scheme) throws Exception {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        try (MqttClient client = new MqttClient(uri(scheme), scheme, new MemoryPersistence())) {
            client.connect(options(scheme, true));
            client.subscribe(
                    scheme, 2, (topic, message) -> heard.add(message.getQos() + " " + message.getPayload().length));
            for (int qos = 0; qos <= 2; qos++) {
                client.publish(scheme, new byte[100_000 * qos], qos, false);

                assertThat(heard.poll(60, TimeUnit.SECONDS)).isEqualTo(qos + " " + 100_000 * qos);
            }
            client.disconnect();
        }
    }

    @Test
    void pahoVersion5ReachesHiveMqsClientWithItsPropertiesAndItsWill() throws Exception {
        Mqtt5BlockingClient reader = hiveMq("reader");
        reader.connect();
        Mqtt5BlockingClient.Mqtt5Publishes heard = reader.publishes(MqttGlobalPublishFilter.ALL);
        reader.subscribeWith().topicFilter("five/#").qos(MqttQos.EXACTLY_ONCE).send();
        MqttConnectionOptions options = new MqttConnectionOptions();
        options.setUserName("ann");
        options.setPassword(PASSWORD.getBytes(UTF_8));
        options.setWill("five/will", new MqttMessage("gone".getBytes(UTF_8), 1, false, new MqttProperties()));
        org.eclipse.paho.mqttv5.client.MqttClient writer =
                new org.eclipse.paho.mqttv5.client.MqttClient(uri("ws"), "writer", null);
        writer.connect(options);
        MqttProperties properties = new MqttProperties();
        properties.setResponseTopic("answers");
        properties.setUserProperties(
                List.of(new UserProperty("b", "1"), new UserProperty("a", "2"), new UserProperty("b", "3")));

        writer.publish("five/a", new MqttMessage("hello".getBytes(UTF_8), 2, false, properties));
        writer.disconnectForcibly(0, 0, false);
        writer.close();

        Mqtt5Publish first = next(heard);
        assertThat(first.getQos()).isEqualTo(MqttQos.EXACTLY_ONCE);
        assertThat(first.getResponseTopic().orElseThrow()).hasToString("answers");
        assertThat(first.getUserProperties().asList())
                .map(each -> each.getName() + "=" + each.getValue())
                .containsExactly("b=1", "a=2", "b=3");
        assertThat(next(heard).getPayloadAsBytes()).asString(UTF_8).isEqualTo("gone");
        reader.disconnect();
    }

    @Test
    void allThatWasAcknowledgedSurvivesSigkill() throws Exception {
        Mqtt5BlockingClient valve = hiveMq("valve");
        valve.connectWith().sessionExpiryInterval(3600).send();
        valve.subscribeWith()
                .topicFilter("valve/commands")
                .qos(MqttQos.EXACTLY_ONCE)
                .send();
        valve.disconnect();
        try (MqttClient panel = new MqttClient(uri("tcp"), "panel", new MemoryPersistence())) {
            panel.connect(options("tcp", false));
            panel.publish("valve/state", "closed".getBytes(UTF_8), 1, true);
            for (int n = 0; n < 200; n++) {
                panel.publish("valve/commands", new byte[] {(byte) n}, 1 + n % 2, false);
            }
            hub.kill();
            Clients.awaitThat("the loss of the connection", () -> !panel.isConnected());
        }
        hub.start();

        Mqtt5BlockingClient.Mqtt5Publishes heard = valve.publishes(MqttGlobalPublishFilter.ALL);
        assertThat(valve.connectWith().cleanStart(false).send().isSessionPresent())
                .isTrue();
        for (int n = 0; n < 200; n++) {
            assertThat(next(heard).getPayloadAsBytes()).containsExactly(n);
        }
        valve.disconnect();
        assertThat(hub.waypost("sub", "valve/state", "--retained", "--count", "1")
                        .output())
                .isEqualTo("closed\n");
    }

    private static ProcessBuilder mosquitto(String program, String... arguments) {
        return new ProcessBuilder(Stream.concat(
                        Stream.of(
                                "mosquitto_" + program,
                                "-h",
                                "127.0.0.1",
                                "-p",
                                "" + hub.mqttPort(),
                                "-u",
                                "ann",
                                "-P",
                                PASSWORD),
                        Stream.of(arguments))
                .toArray(String[]::new));
    }

    private static String run(String program, String... arguments) {
        ProcessBuilder command = mosquitto(program, arguments);
        command.command().addAll(program.equals("sub") ? List.of("-W", "60") : List.of());
        return Program.run(command, "").output();
    }

    @Test
    void mosquittosClientsUseTheReservedTopicsAsTheGuideShows() {
        assumeTrue(Files.exists(Path.of("/usr/bin/mosquitto_sub")), "mosquitto-clients is not installed");
        run("pub", "-q", "1", "-r", "-t", "plant/a", "-m", "{\"celsius\": 20}");
        run("pub", "-q", "1", "-r", "-t", "plant/b", "-m", "{\"celsius\": 31}");
        run(
                "pub",
                "-V",
                "5",
                "-q",
                "1",
                "-r",
                "-t",
                "plant/c",
                "-m",
                "hot",
                "-D",
                "publish",
                "user-property",
                "celsius",
                "31.5");
        run("pub", "-q", "1", "-t", "$queue/jobs", "-m", "a.png");
        run("pub", "-q", "1", "-t", "$mailbox/ann", "-m", "The pump is mended.");

        assertThat(run("sub", "-C", "1", "-v", "-t", "$where/body.celsius > 30/plant/#"))
                .startsWith("plant/b ");
        assertThat(run(
                        "sub",
                        "-C",
                        "1",
                        "-V",
                        "5",
                        "-t",
                        "plant/#",
                        "-D",
                        "subscribe",
                        "user-property",
                        "where",
                        "celsius > 30"))
                .isEqualTo("hot\n");
        assertThat(run("sub", "-C", "1", "-q", "1", "-t", "$queue/jobs")).isEqualTo("a.png\n");
        assertThat(run("sub", "-C", "1", "-q", "1", "-t", "$mailbox/ann")).isEqualTo("The pump is mended.\n");
        Mqtt5BlockingClient sensor = hiveMq("sensor");
        sensor.connect();
        assertThat(run("sub", "-C", "1", "-t", "$presence/+/sensor")).contains("\"event\":\"present\"");
        sensor.disconnect();
    }
}
