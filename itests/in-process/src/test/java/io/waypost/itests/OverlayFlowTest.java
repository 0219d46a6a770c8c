package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static io.waypost.itests.Sites.awaitState;
import static io.waypost.itests.Sites.awaitUp;
import static io.waypost.itests.Sites.awaitWants;
import static io.waypost.itests.Sites.link;
import static io.waypost.itests.Sites.route;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Listener;
import io.waypost.message.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OverlayFlowTest {

    private static final int SIZE = 8192;

    @RegisterExtension
    final Sites sites = new Sites();

    /** Checks that numbers come in order, and that each that is missing has been counted in a gap. */
    private static class Counter implements Listener {

        final AtomicLong next = new AtomicLong();
        final List<Object> mistakes = new CopyOnWriteArrayList<>();
        final List<Gap> gaps = new CopyOnWriteArrayList<>();

        @Override
        public void onDelivery(Delivery delivery) throws InterruptedException {
            if (delivery.message().integer("n") != next.getAndIncrement()) {
                mistakes.add(delivery.message().integer("n"));
            }
        }

        @Override
        public void onGap(Gap gap) {
            gaps.add(gap);
            next.addAndGet(gap.missed().orElse(0));
        }

        void awaitAll(long count) {
            await().untilAsserted(() -> assertThat(next).hasValue(count));
            assertThat(mistakes).isEmpty();
        }
    }

    private static CompletableFuture<Void> flood(Hub hub, String topic, int count) {
        return CompletableFuture.runAsync(
                () -> {
                    for (int n = 0; n < count; n++) {
                        hub.publish(topic, Message.of("n", n).withBody(new byte[SIZE]));
                    }
                    hub.flush();
                },
                task -> new Thread(task).start());
    }

    @Test
    void aSlowSubscriberSlowsAPublisherTwoHubsAwayAndNobodyElse() throws IOException {
        TestHub north = sites.start("north").set("maxOutboxBytes", 4 << 20).set("stallSeconds", 60);
        TestHub hq = sites.start("hq");
        TestHub south = sites.start("south").set("stallSeconds", 60);
        link(north, hq);
        link(south, hq);
        CountDownLatch gate = new CountDownLatch(1);
        Counter slow = new Counter() {
            @Override
            public void onDelivery(Delivery delivery) throws InterruptedException {
                gate.await();
                super.onDelivery(delivery);
            }
        };
        south.connect(south.administrator("slow").listenerBuffer(4 << 20)).subscribe("bulk", slow);
        Recorder atHq = Recorder.on(hq.connect("other"), "news");
        awaitWants(north, south, 1);
        awaitWants(north, hq, 1);

        CompletableFuture<Void> sending = flood(north.connect("fast"), "bulk", 10_000);

        await().until(() -> north.connection("fast").bool("slowed"));
        north.connect("writer").publish("news", Message.ofText("passes"));
        assertThat(atHq.nextText()).isEqualTo("passes");
        north.connect("late").subscribe("new", delivery -> {});
        awaitWants(south, north, 1);
        assertThat(hq.status().integer("bufferedBytes")).isLessThan(8 << 20);
        assertThat(sending).isNotDone();
        gate.countDown();
        slow.awaitAll(10_000);
        assertThat(slow.gaps).isEmpty();
    }

    @Test
    void aHubThatStallsIsSkippedKeepsItsLinkAndIsToldExactlyWhatItMissed() throws IOException {
        TestHub north = sites.start("north").set("maxOutboxBytes", 8 << 20).set("stallSeconds", 1);
        TestHub hq = sites.start("hq");
        Relay relay = sites.linkByRelay(north, hq);
        String since = hq.connection("@north", "ka:").string("address");
        Counter far = new Counter();
        Counter near = new Counter();
        hq.connect("far").subscribe("bulk", far);
        north.connect("near").subscribe("bulk", near);
        awaitWants(north, hq, 1);
        relay.freezeTowardsHub();
        Hub fast = north.connect("fast");

        flood(fast, "bulk", 5000).join();

        near.awaitAll(5000);
        assertThat(near.gaps).isEmpty();
        awaitState(north, hq, "skipped");
        assertThat(failureOf(() -> fast.peer("@hq/far").request(Message.EMPTY).join()))
                .hasMessageContaining("too far behind");
        assertThat(north.status().groups("shed"))
                .extracting(shed -> shed.string("name"))
                .containsExactly("@hq");
        relay.thaw();
        far.awaitAll(5000);
        assertThat(far.gaps).extracting(Gap::code).containsOnly(ErrorCode.TOO_SLOW);
        assertThat(route(north, hq).integer("missed")).isPositive();
        assertThat(hq.connection("@north", "ka:").string("address")).isEqualTo(since);
    }

    @Test
    void floodsAllRoundACycleArriveWhole() throws IOException {
        List<TestHub> ring = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            ring.add(sites.start("h" + i).set("maxOutboxBytes", 8 << 20));
        }
        List<Counter> counters = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            link(ring.get(i), ring.get((i + 1) % 4));
            counters.add(new Counter());
            ring.get(i).connect("reader").subscribe("to/" + i, counters.get(i));
        }
        for (int i = 0; i < 4; i++) {
            awaitUp(ring.get(i), ring.get((i + 2) % 4));
            awaitWants(ring.get(i), ring.get((i + 2) % 4), 1);
        }

        IntStream.range(0, 4)
                .mapToObj(i -> flood(ring.get(i).connect("writer"), "to/" + (i + 2) % 4, 8000))
                .toList()
                .forEach(CompletableFuture::join);

        counters.forEach(counter -> counter.awaitAll(8000));
        assertThat(counters).allMatch(counter -> counter.gaps.isEmpty());
    }

    @Test
    void changingCostsUnderLoadReordersNothing() throws IOException {
        TestHub a = sites.start("a");
        TestHub b = sites.start("b");
        TestHub c = sites.start("c");
        link(a, b);
        link(b, c);
        link(a, c, "cost", 10);
        Counter counter = new Counter();
        c.connect("reader").subscribe("bulk", counter);
        awaitWants(a, c, 1);

        CompletableFuture<Void> sending = flood(a.connect("writer"), "bulk", 40_000);
        for (int round = 0; round < 4 || !sending.isDone(); round++) {
            link(a, c, "cost", round % 2 == 0 ? 1 : 10);
            String next = round % 2 == 0 ? "c" : "b";
            await().untilAsserted(() -> assertThat(route(a, c).attributes()).containsEntry("next", next));
        }

        counter.awaitAll(40_000);
        assertThat(counter.gaps).isEmpty();
    }
}
