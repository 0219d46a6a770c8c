package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Hub;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.internal.status.HubBean;
import io.waypost.message.Message;
import io.waypost.wire.Frames;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StatusTest {

    @RegisterExtension
    final TestHub hub = new TestHub();

    @Test
    void countsWhatEachConnectionSentGotAndWasRefused() throws IOException {
        hub.addRule("deny admin publish denied");
        hub.provide("broken", 0, call -> CompletableFuture.completedFuture(null));
        RawClient client = hub.raw("client").subscribe("a");
        Session session = hub.dispatcher.sessions().theOnly("client");

        client.send(RawClient.publication(0, "a", Message.ofBody(new byte[1000])));
        client.expect(Frames.DELIVER);
        for (byte[] refused : List.of(
                RawClient.publication(0, "denied", Message.EMPTY),
                RawClient.publication(0, "a/#", Message.EMPTY),
                Frames.frame(
                        Frames.ACTION,
                        out -> Message.EMPTY.writeTo(out.writeVarint(1).writeText("broken"))),
                Frames.frame(
                        Frames.SEND,
                        out -> Message.EMPTY.writeTo(out.writeVarint(0).writeText("nobody"))))) {
            client.send(refused);
            client.expect(Frames.REFUSAL);
        }
        failureOf(() -> session.send(Message.EMPTY));

        Message counters = hub.connection("client").group("counters");
        assertThat(counters.attributes())
                .hasSize(9)
                .containsAllEntriesOf(Map.of(
                        "messagesSent", 1L,
                        "sentDropped", 1L,
                        "sentCorrupted", 1L,
                        "messagesReceived", 6L,
                        "receivedDropped", 1L,
                        "receivedCorrupted", 1L,
                        "unforwardable", 1L));
        assertThat(List.of(counters.integer("bytesSent"), counters.integer("bytesReceived")))
                .allSatisfy(bytes -> assertThat(bytes).isBetween(1000L, 3000L));
        assertThat(hub.connection("client").string("lastError")).isEqualTo("No client is called \"nobody\".");
        client.close();
        await().until(() -> hub.status().integer("clients") == 0);
        await().untilAsserted(() -> assertThat(hub.status().group("counters").integer("messagesReceived"))
                .isEqualTo(6));
    }

    @Test
    void showsConnectionsOnlyToThoseWhoMayListThem() {
        hub.set("identifySeconds", 7);
        Hub admin = hub.connect(hub.administrator("panel\u001b").attribute("floor", 2));
        Hub ann = hub.connectAs("ann", "ann", "application");
        admin.peer("ann").link().join();
        Message request = Message.of("connections", true);

        Message status = admin.action("status").request(request).join();

        assertThat(status.group("settings").integer("identifySeconds")).isEqualTo(7);
        assertThat(status.group("memory").integer("availableBytes"))
                .isEqualTo(Runtime.getRuntime().maxMemory());
        assertThat(status.groups("connections").get(0).groups("links").get(0).string("name"))
                .isEqualTo("ann");
        assertThat(ann.action("status").request(request).join().has("connections"))
                .isFalse();
        assertThat(Run.of(hub, "status", "--all").succeeds())
                .containsPattern("Setting +identifySeconds = 7")
                .containsPattern("Client +\"panel\\\\u001b\" .*\nAttributes +\\{\"floor\":2}\nLinked with +\"ann\"");
    }

    @Test
    void jmxShowsTheSameAsOpenTypes() throws JMException {
        Hub panel = hub.connect(hub.administrator("panel").attribute("floor", 2));
        failureOf(() -> panel.peer("nobody").sendConfirmed(Message.EMPTY).join());
        hub.own(new HubBean(hub.dispatcher.status()));
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("io.waypost:type=Hub");

        CompositeData connection = ((CompositeData[]) server.getAttribute(name, "Connections"))[0];

        assertThat(connection.getAll(new String[] {"name", "attributes", "lastError"}))
                .containsExactly("panel", "{\"floor\":2}", "No client is called \"nobody\".");
        assertThat(valueIn(connection.get("counters"), "unforwardable")).isEqualTo(1L);
        assertThat(valueIn(server.getAttribute(name, "Settings"), "identifySeconds"))
                .isEqualTo("10");
        assertThat(valueIn(server.getAttribute(name, "Identity"), "version")).isEqualTo("1.0");
        assertThat(valueIn(server.getAttribute(name, "Memory"), "availableBytes"))
                .isEqualTo(Runtime.getRuntime().maxMemory());
        assertThat(server.getAttribute(name, "Ready")).isEqualTo(true);
    }

    private static Object valueIn(Object table, String key) {
        return ((TabularData) table).get(new Object[] {key}).get("value");
    }

    @Test
    void shutdownTellsEveryClientAndSaysWhetherItFinished() throws IOException {
        RawClient reader = hub.raw("reader");
        assertThat(hub.stop()).isTrue();
        assertThat(reader.expectEnd().code()).isEqualTo(ErrorCode.SHUTDOWN);

        hub.start();
        hub.raw("frozen").subscribe("a");
        try (Hub publisher = hub.connect("publisher")) {
            IntStream.range(0, 3).forEach(i -> publisher.publish("a", new byte[10 << 20]));
        }

        assertThat(hub.stop()).isFalse();
        hub.start();
    }
}
