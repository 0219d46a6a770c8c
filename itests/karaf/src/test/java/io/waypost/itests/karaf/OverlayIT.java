package io.waypost.itests.karaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Delivery;
import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.client.Waypost;
import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import io.waypost.message.Message;
import io.waypost.queued.QueueSettings;
import io.waypost.wire.Installation;
import io.waypost.wire.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Three real distributions in a triangle: a to b and b to c at cost 1, and a to c over TLS at cost 10. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OverlayIT {

    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration HEARTBEAT_LIMIT = Duration.ofSeconds(15);

    private final List<Distribution> hubs = new ArrayList<>();
    private final List<Hub> clients = new ArrayList<>();
    private Distribution a;
    private Distribution b;
    private Distribution c;

    @BeforeAll
    void startTriangle(@TempDir Path folder) {
        for (String name : List.of("a", "b", "c")) {
            Distribution hub = new Distribution(Distribution.archive(), folder.resolve(name));
            hub.set("io.waypost.dispatcher", "name", name);
            hub.keepAddress();
            hubs.add(hub);
            hub.launch();
        }
        hubs.forEach(hub -> hub.waypost("status", "--wait").output());
        a = hubs.get(0);
        b = hubs.get(1);
        c = hubs.get(2);
        String encrypted = "tls:localhost:" + Distribution.freePort();
        c.shell("waypost:tls-setup localhost --listen " + encrypted).output();
        await().atMost(PATIENCE).until(() -> c.waypost("status").output().contains(encrypted));

        a.linkTo(b, b.address(), 1);
        c.linkTo(b, b.address(), 1);
        assertThat(a.linkTo(c, encrypted, 10)).contains("Linked with \"c\" at " + encrypted);
    }

    @AfterEach
    void closeClients() {
        clients.forEach(Hub::close);
        clients.clear();
    }

    @AfterAll
    void stopAll() {
        hubs.forEach(Distribution::close);
    }

    private Hub connect(Distribution hub, String name) {
        Hub client = Waypost.client(name)
                .login("admin", new Installation(hub.etc()).administratorPassword())
                .connect(hub.address());
        clients.add(client);
        return client;
    }

    private static Map<String, Object> route(Hub from, String to) {
        return from.action(Names.HUB_ROUTES).request(Message.EMPTY).join().groups("routes").stream()
                .filter(route -> route.string("hub").equals(to))
                .findFirst()
                .orElse(Message.EMPTY)
                .attributes();
    }

    private static void awaitRoute(Hub from, String to, Map<String, Object> expected) {
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(route(from, to)).containsAllEntriesOf(expected));
    }

    private static List<String> hubsOf(Delivery delivery) {
        List<String> route = delivery.message().stamp().orElseThrow().route();
        return route.subList(1, route.size() - 1);
    }

    /** Shows that messages go by b, does that to b, and returns how long it takes until they have all come the other way. */
    private Duration rerouteAfter(Runnable mishap) throws InterruptedException {
        Hub writer = connect(a, "writer");
        Hub reader = connect(c, "reader");
        BlockingQueue<Delivery> heard = Clients.listen(reader, "numbers");
        awaitRoute(writer, "c", Map.of("next", "b", "cost", 2L, "wants", 1L, "state", "up"));
        awaitRoute(reader, "a", Map.of("next", "b"));
        writer.publish("numbers", Message.of("n", 0));
        assertThat(hubsOf(Clients.next(heard))).containsExactly("a", "b", "c");

        mishap.run();
        long since = System.nanoTime();
        IntStream.rangeClosed(1, 1000).forEach(n -> writer.publish("numbers", Message.of("n", n)));

        for (int n = 1; n <= 1000; n++) {
            Delivery next = Clients.next(heard);
            assertThat(next.message().integer("n")).isEqualTo(n);
            assertThat(hubsOf(next)).containsExactly("a", "c");
        }
        Duration taken = Duration.ofNanos(System.nanoTime() - since);
        assertThat(route(writer, "c")).containsEntry("cost", 10L);
        return taken;
    }

    private static void signal(Distribution hub, String name) {
        Program.run(
                        new ProcessBuilder(
                                "kill", "-" + name, Long.toString(hub.server().pid())),
                        "")
                .output();
    }

    @Test
    void theCheapWayIsTakenUntilItsHubIsKilled() throws InterruptedException {
        try {
            assertThat(rerouteAfter(() -> b.server().kill())).isLessThan(Duration.ofSeconds(2));
        } finally {
            b.close();
            b.start();
        }
        awaitRoute(clients.get(0), "c", Map.of("next", "b"));
    }

    @Test
    void aFrozenHubIsPassedByWithinTheHeartbeatLimit() throws InterruptedException {
        try {
            assertThat(rerouteAfter(() -> signal(b, "STOP"))).isLessThan(HEARTBEAT_LIMIT);
        } finally {
            signal(b, "CONT");
        }
        awaitRoute(clients.get(0), "c", Map.of("next", "b"));
    }

    @Test
    void aForwardingQueueIsIntactAfterEachEndHasBeenKilled() {
        a.shell("waypost:queue-forward out @c/in").output();
        Hub producer = connect(a, "producer");
        Hub reader = connect(c, "reader");
        MessageQueue out = producer.queue("out");
        reader.queue("in").create(QueueSettings.DEFAULTS);

        List<CompletableFuture<Boolean>> puts = new ArrayList<>();
        for (int n = 0; n < 60_000; n++) {
            puts.add(out.put(Message.of("n", n).withBody(new byte[1000])));
            if (n == 20_000) {
                await().atMost(PATIENCE)
                        .pollInterval(Duration.ofMillis(5))
                        .until(() -> reader.queue("in").size() > 0);
                c.kill();
            }
        }
        puts.forEach(CompletableFuture::join);
        c.start();
        long before = reader.queue("in").size();
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(5))
                .until(() -> reader.queue("in").size() > before || out.size() == 0);
        a.kill();
        a.start();

        await().atMost(PATIENCE).until(() -> out.size() == 0);
        assertThat(reader.queue("in")
                        .browse()
                        .mapToLong(entry -> entry.message().integer("n"))
                        .toArray())
                .isEqualTo(LongStream.range(0, 60_000).toArray());
    }

    @Test
    void theOverlaysBundleRestartsWithoutDroppingAClientOrLeavingAThread() throws InterruptedException {
        Hub writer = connect(a, "writer");
        String address = writer.address().orElseThrow();
        BlockingQueue<Delivery> heard = Clients.listen(connect(c, "reader"), "news");

        assertThat(a.shell("bundle:stop io.waypost.overlay", "shell:threads --list --no-format")
                        .output())
                .contains("waypost-dispatcher")
                .doesNotContain("waypost-overlay", "waypost-link");
        a.shell("bundle:start io.waypost.overlay").output();
        awaitRoute(writer, "c", Map.of("state", "up", "wants", 1L));
        writer.publish("news", Message.ofText("again"));

        assertThat(Clients.next(heard).message().text()).isEqualTo("again");
        assertThat(writer.address()).hasValue(address);
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(b.shell("waypost:topology").output())
                        .containsPattern("a +b +1\\s+a +c +10\\s+b +c +1"));
    }
}
