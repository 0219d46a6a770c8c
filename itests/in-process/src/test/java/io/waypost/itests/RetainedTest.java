package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Delivery;
import io.waypost.client.Hub;
import io.waypost.client.Subscription;
import io.waypost.message.Message;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RetainedTest {

    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    @Test
    void aRetainedMessageComesBackWithItsSenderAndIsNotRetainedWhenPassedOn() {
        hub.connect("sensor").retain("plant/a", Message.of("celsius", 31)).join();
        hub.restart();
        Hub reader = hub.connect("reader");
        Recorder heard = new Recorder();
        Subscription subscription = reader.subscribe("#", heard);

        assertThat(subscription.recall().join()).isOne();

        Delivery kept = heard.next();
        assertThat(kept)
                .returns(true, Delivery::isRetained)
                .returns("sensor", delivery -> delivery.sender().name());
        reader.publish("copy", kept.message());
        assertThat(heard.next())
                .returns(false, Delivery::isRetained)
                .returns("reader", delivery -> delivery.sender().name());
        reader.retain("plant/a", Message.EMPTY).join();
        assertThat(subscription.recall().join()).isZero();
    }

    @Test
    void theRulesApplyToEachTopicAndABoundQueueGetsItToo() {
        hub.addRule("deny application subscribe plant/secret");
        Hub writer = hub.connect("writer");
        writer.queue("audit").bind("plant/#");
        writer.retain("plant/secret", Message.ofText("no")).join();
        Run.of(hub, "pub", "plant/open", "yes", "--retain").succeeds();

        assertThat(hub.connectAs("ann", "ann", "application")
                        .subscribe("plant/+", delivery -> {})
                        .recall()
                        .join())
                .isOne();
        assertThat(Run.of(hub, "sub", "+/open", "--retained", "--count", "1").succeeds())
                .isEqualTo("yes\n");
        assertThat(writer.queue("audit").browse()).hasSize(2);
    }

    @Test
    void moreThanAnOutboxHoldsIsRecalledWhole() {
        hub.set("maxOutboxBytes", 1 << 20);
        Hub client = hub.connect("client");
        IntStream.range(0, 400)
                .mapToObj(n -> client.retain("t/" + n, Message.ofBody(new byte[30_000])))
                .toList()
                .forEach(CompletableFuture::join);
        Set<String> topics = ConcurrentHashMap.newKeySet();

        assertThat(client.subscribe("t/#", delivery -> topics.add(delivery.topic()))
                        .recall()
                        .join())
                .isEqualTo(400);

        await().until(() -> topics.size() == 400);
    }

    @Test
    void noRecalledMessageComesAfterANewerOne() {
        Hub writer = hub.connect("writer");
        Hub reader = hub.connect("reader");
        for (int round = 0; round < 30; round++) {
            long last = 100L * round + 99;
            LongStream.rangeClosed(last - 99, last).forEach(n -> writer.retain("t", Message.of("n", n)));
            List<Long> seen = new CopyOnWriteArrayList<>();
            try (Subscription subscription = reader.subscribe(
                    "t", delivery -> seen.add(delivery.message().integer("n")))) {
                subscription.recall().join();
                await().until(() -> seen.contains(last));
            }
            assertThat(seen).isSorted();
        }
    }

    @Test
    void pastTheirBudgetNewOnesAreRefusedAndOldOnesCanBeReplaced() {
        hub.broker.configure(Map.of("retainedBudgetBytes", 2000));
        Hub writer = hub.connect("writer");
        writer.retain("a", Message.ofBody(new byte[1000])).join();

        assertThat(failureOf(
                        () -> writer.retain("b", Message.ofBody(new byte[1000])).join()))
                .hasMessageContaining("retainedBudgetBytes");
        assertThat(writer.retain("a", Message.ofBody(new byte[1000])).join()).isZero();
    }
}
