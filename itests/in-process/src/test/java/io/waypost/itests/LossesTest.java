package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.client.PutOption;
import io.waypost.client.Waypost;
import io.waypost.message.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LossesTest {
    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    private Map<String, Object> losses(String kind) {
        Map<String, Object> counts =
                new HashMap<>(hub.status().group("losses").group(kind).attributes());
        counts.values().removeAll(Set.of(0L));
        return counts;
    }

    private List<String> clients(Map<String, Object> request) {
        return Sites.ask(hub, "client-list", request).groups("clients").stream()
                .map(client -> client.string("name"))
                .toList();
    }

    @Test
    void refusalsAreCountedByCauseAndOutlastTheirClient() {
        try (Hub lamp = hub.connectAs("lamp", "lamp", "device")) {
            failureOf(() -> lamp.publishConfirmed("valve", Message.EMPTY).join());
            failureOf(() -> lamp.publishConfirmed("pump", Message.EMPTY).join());
        }
        failureOf(
                () -> hub.connect("asker").peer("absent").request(Message.EMPTY).join());
        failureOf(() -> hub.connect(Waypost.client("guesser").login("lamp", "wrong")));

        assertThat(losses("refused")).isEqualTo(Map.of("denied", 2L, "undeliverable", 1L));
        await().untilAsserted(() -> assertThat(losses("loginsRefused")).isEqualTo(Map.of("login_failed", 1L)));
        assertThat(losses("disconnected")).isEqualTo(Map.of("closed", 1L));
        assertThat(Run.of(hub, "loss-list", "--search", "lamp").succeeds())
                .containsPattern("lamp +lamp +refused +denied +2 +.*may not publish to \"pump\"")
                .doesNotContain("asker");
        assertThat(Run.of(hub, "status").succeeds()).containsPattern("Refused +denied: 2, undeliverable: 1");
    }

    @Test
    void aFrozenListenerIsTheMostBackedUpAndWhatItMissesIsCounted() {
        hub.set("stallSeconds", 1);
        CompletableFuture<Void> thaw = new CompletableFuture<>();
        Hub writer = hub.connect("writer");
        hub.connect(hub.administrator("frozen").listenerBuffer(1 << 16)).subscribe("a", delivery -> thaw.join());
        try {
            await().until(() -> {
                IntStream.range(0, 100).forEach(n -> writer.publish("a", new byte[1024]));
                writer.flush();
                return losses("dropped").containsKey("slow_listener");
            });

            assertThat(losses("shed")).isEqualTo(Map.of("slow_listener", 1L));
            assertThat(losses("dropped"))
                    .containsEntry("slow_listener", hub.connection("frozen").integer("lost"));
            assertThat(clients(Map.of("order", "backlog", "count", 1))).containsExactly("frozen");
            assertThat(clients(Map.of("order", "losses", "count", 1))).containsExactly("frozen");
            await().until(() -> writer.publishConfirmed("b", Message.EMPTY)
                                    .thenCompose(none -> writer.publishConfirmed("b", Message.EMPTY))
                                    .join()
                            == 0
                    && clients(Map.of("order", "busiest", "count", 1)).equals(List.of("writer")));
            assertThat(clients(Map.of("search", "WRIT"))).containsExactly("writer");
        } finally {
            thaw.complete(null);
        }
    }

    @Test
    void deadLettersAreCountedByCauseAlsoOnceTheirQueueIsDeleted() {
        MessageQueue jobs = hub.connect("worker").queue("jobs");
        Jobs.put(jobs, "poison");
        Jobs.take(jobs).reject("It is bad.");
        jobs.put(Message.EMPTY, PutOption.timeToLive(Duration.ofMillis(1))).join();
        await().until(() -> jobs.deadLetters().size() == 2);
        Run.of(hub, "queue-delete", "jobs", "--yes").succeeds();

        await().untilAsserted(() ->
                assertThat(losses("dropped")).isEqualTo(Map.of("dead_letter_expired", 1L, "dead_letter_failed", 1L)));
    }

    @Test
    void anExcerptOfTheQueuesHasTheDeepest() {
        Hub client = hub.connect("writer");
        Jobs.put(client.queue("a"), "1");
        Jobs.put(client.queue("b"), "1", "2");
        Jobs.put(client.queue("c"), "1", "2", "3");

        assertThat(Sites.ask(hub, "queue-list", Map.of("count", 2)).groups("queues"))
                .extracting(queue -> queue.string("name"))
                .containsExactly("b", "c");
    }
}
