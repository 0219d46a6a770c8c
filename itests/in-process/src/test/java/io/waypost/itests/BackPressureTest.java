package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Hub;
import io.waypost.client.Listener;
import io.waypost.message.Message;
import io.waypost.time.Ticker;
import io.waypost.wire.Frames;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BackPressureTest {

    private static final int KIB = 1024;

    @RegisterExtension
    final TestHub hub = new TestHub();

    @BeforeEach
    void tighten() {
        hub.set("maxOutboxBytes", 4 << 20).set("stallSeconds", 1).set("heartbeatSeconds", 60);
    }

    private List<Message> shed() {
        return hub.status().groups("shed");
    }

    private Hub smallClient(String name) {
        return hub.connect(hub.administrator(name).listenerBuffer(1 << 20));
    }

    private static Listener taking(Duration time) {
        return delivery -> LockSupport.parkNanos(time.toNanos());
    }

    @Test
    void aSubscriberThatStopsReadingIsShedAndTheOthersLoseNothing() throws IOException {
        hub.raw("frozen").subscribe("a");
        Numbered healthy = Numbered.on(hub.connect("healthy"), "a");

        Numbered.publish(hub.connect("publisher"), "a", 50_000, KIB);

        healthy.awaitAll(50_000);
        assertThat(shed()).singleElement().satisfies(entry -> {
            assertThat(entry.string("name")).isEqualTo("frozen");
            assertThat(entry.integer("count")).isEqualTo(1);
        });
    }

    @Test
    void aShedClientComesBackAndReportsWhy() throws IOException {
        Relay relay = hub.own(new Relay(hub.address()));
        Numbered frozen = Numbered.on(hub.own(hub.administrator("frozen").connect(relay.address())), "a");
        relay.freezeTowardsClient();

        Numbered.publish(hub.connect("publisher"), "a", 50_000, KIB);
        relay.thaw();

        await().until(() -> !frozen.gaps.isEmpty());
        assertThat(frozen.gaps.get(0).code()).isEqualTo(ErrorCode.TOO_SLOW);
        assertThat(frozen.gaps.get(0).reason()).contains("drained nothing for 1 s");
    }

    @Test
    void aStalledSubscriberWithRoomInItsOutboxIsLeftAlone() throws IOException {
        RawClient stalled = hub.raw("stalled").subscribe("a");
        hub.raw("flooded").subscribe("b");
        Hub publisher = hub.connect("publisher");

        Numbered.publish(publisher, "a", 2000, KIB);
        Numbered.publish(publisher, "b", 50_000, KIB);

        assertThat(shed()).extracting(entry -> entry.string("name")).containsExactly("flooded");
        for (int i = 0; i < 2000; i++) {
            stalled.expect(Frames.DELIVER);
        }
    }

    @Test
    void aSlowSubscriberSlowsItsPublisherAndLosesNothing() {
        AtomicInteger handled = new AtomicInteger();
        Numbered slow = Numbered.on(smallClient("slow"), "a", delivery -> {
            handled.incrementAndGet();
            LockSupport.parkNanos(1_000_000);
        });

        Numbered.publish(hub.connect("publisher"), "a", 3500, 16 * KIB);

        assertThat(handled)
                .as("what it had handled when the publisher was let finish")
                .hasValueGreaterThan(1500);
        slow.awaitAll(3500);
        assertThat(shed()).isEmpty();
    }

    @Test
    void equallySlowSubscribersAreAllWaitedFor() {
        List<Numbered> slow = Stream.of("one", "two", "three")
                .map(name -> Numbered.on(smallClient(name), "a", taking(Duration.ofMillis(1))))
                .toList();

        Numbered.publish(hub.connect("publisher"), "a", 3000, 8 * KIB);

        slow.forEach(check -> check.awaitAll(3000));
        assertThat(shed()).isEmpty();
    }

    @Test
    void aSlowListenerThatHoldsUpOthersIsToldExactlyWhatItMissed() {
        Hub shared = hub.connect(hub.administrator("shared").listenerBuffer(4 << 20));
        Numbered slow = Numbered.on(shared, "a", taking(Duration.ofMillis(2)));
        Numbered sibling = Numbered.on(shared, "a");
        Numbered other = Numbered.on(hub.connect("other"), "a");

        Numbered.publish(hub.connect("publisher"), "a", 12_000, 8 * KIB);

        sibling.awaitAll(12_000);
        other.awaitAll(12_000);
        slow.awaitAccounted(12_000);
        assertThat(slow.gaps)
                .isNotEmpty()
                .allSatisfy(gap -> assertThat(gap.reason()).contains("held up a sender"));
        assertThat(shed()).extracting(entry -> entry.string("name")).containsExactly("shared");
    }

    @Test
    void aFullListenerLeavesItsClientsOtherListenersAndRequestsWorking() {
        hub.set("stallSeconds", 600);
        Hub client = hub.connect(hub.administrator("client").listenerBuffer(4 << 20));
        CountDownLatch release = new CountDownLatch(1);
        Numbered stuck = Numbered.on(client, "bulk", delivery -> release.await());
        Recorder control = Recorder.on(client, "control");
        CompletableFuture<Void> bulk =
                CompletableFuture.runAsync(() -> Numbered.publish(hub.connect("bulk"), "bulk", 40_000, KIB));
        await().until(() -> hub.dispatcher.status().connections().stream()
                .anyMatch(row -> row.get("slowed").equals(true)));

        assertThat(client.publishConfirmed("control", Message.ofText("stop")).join())
                .isEqualTo(1);

        assertThat(control.nextText()).isEqualTo("stop");
        assertThat(bulk).isNotDone();
        release.countDown();
        stuck.awaitAll(40_000);
    }

    @Test
    void theHubKeepsToItsBudgetAmongManyFrozenSubscribersAndAHeedlessPublisher() throws Exception {
        long budget = 16 << 20;
        hub.set("maxOutboxBytes", 64 << 20).set("memoryBudgetBytes", budget);
        for (int i = 0; i < 20; i++) {
            hub.raw("frozen").subscribe("a");
        }
        Numbered healthy = Numbered.on(hub.connect("healthy"), "a");
        RawClient heedless = hub.raw("heedless");
        AtomicLong most = new AtomicLong();
        Ticker sampler = hub.own(new Ticker("sampler", Throwable::printStackTrace));
        sampler.every(
                Duration.ofMillis(5), () -> most.accumulateAndGet(hub.status().integer("bufferedBytes"), Math::max));

        for (int i = 0; i < 20_000; i++) {
            heedless.send(RawClient.publication(0, "a", Numbered.message(i, 2 * KIB)));
        }

        healthy.awaitAll(20_000);
        assertThat(most.get()).isBetween(budget / 2, budget * 3 / 2);
        assertThat(shed())
                .singleElement()
                .satisfies(entry -> assertThat(entry.integer("count")).isEqualTo(20));
    }

    @Test
    void largeMessagesTakeTurnsWhenTheBudgetCannotHoldThemAll() {
        hub.set("maxOutboxBytes", 64 << 20).set("memoryBudgetBytes", 16 << 20).set("stallSeconds", 5);
        Hub receiver = hub.connect("receiver");
        List<Numbered> checks = IntStream.range(0, 6)
                .mapToObj(number -> Numbered.on(receiver, "big/" + number))
                .toList();

        IntStream.range(0, 6)
                .mapToObj(number -> CompletableFuture.runAsync(
                        () -> Numbered.publish(hub.connect("sender"), "big/" + number, 3, 6 << 20),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        checks.forEach(check -> check.awaitAll(3));
    }

    @Test
    void claimingProgressDoesNotLetAFrozenSubscriberHoldUpOthers() throws IOException {
        hub.set("maxOutboxBytes", 1 << 20);
        RawClient pretender = hub.raw("pretender").subscribe("a");
        Ticker heart = hub.own(new Ticker("heart", failure -> {}));
        heart.every(
                Duration.ofMillis(50), () -> catchThrowable(() -> pretender.send(Frames.heartbeat(System.nanoTime()))));
        Numbered healthy = Numbered.on(hub.connect("healthy"), "a");

        Numbered.publish(hub.connect("publisher"), "a", 50_000, KIB);

        healthy.awaitAll(50_000);
        assertThat(shed())
                .singleElement()
                .satisfies(entry -> assertThat(entry.string("reason")).contains("held up a sender"));
    }

    @Test
    void oneMessageToVeryManyListenersIsNotCopiedForEach() throws IOException {
        hub.set("stallSeconds", 600);
        RawClient greedy = hub.raw("greedy");
        for (int i = 1; i <= 5000; i++) {
            greedy.subscribe(i, "a");
        }

        hub.connect("publisher")
                .publishConfirmed("a", Message.ofBody(new byte[16_000]))
                .join();

        assertThat(hub.status().integer("bufferedBytes")).isBetween(1L, 8L << 20);
        for (int i = 1; i <= 5000; i++) {
            assertThat(greedy.expect(Frames.DELIVER).readVarint()).isEqualTo(i);
        }
    }

    @Test
    void aFrameThatTricklesInGivesUpItsRoomWhenOthersNeedIt() throws IOException {
        hub.set("memoryBudgetBytes", 32 << 20);
        RawClient hog = hub.raw("hog");
        hog.send(new ByteWriter().writeInt(16 << 20).toArray());
        await().until(() -> hub.status().integer("bufferedBytes") >= 16 << 20);

        hub.connect("honest")
                .publishConfirmed("a", Message.ofBody(new byte[4 << 20]))
                .join();

        assertThat(hog.expectEnd()).hasMessageContaining("while others waited for its room");
    }

    @Test
    void aDrainingListenerIsNotShedWhileItsClientsLargeRequestWaits() {
        CountDownLatch done = new CountDownLatch(1);
        Hub client = smallClient("client");
        Numbered slow = Numbered.on(client, "a", taking(Duration.ofMillis(1)));
        hub.provide("wait", 0, call -> {
            await().until(() -> done.getCount() == 0);
            return CompletableFuture.completedFuture(Message.EMPTY);
        });
        hub.set("handlerSeconds", 600);
        client.action("wait").request(Message.EMPTY);
        client.publish("large", Message.ofBody(new byte[5 << 20]));

        Numbered.publish(hub.connect("publisher"), "a", 3000, 8 * KIB);

        slow.awaitAll(3000);
        done.countDown();
    }

    @Test
    void aClientThatNeverReadsItsAnswersIsClosed() throws IOException {
        RawClient deaf = hub.raw("deaf");
        ByteWriter requests = new ByteWriter();
        IntStream.range(0, 1000).forEach(number -> requests.write(RawClient.publication(1, "#", Message.EMPTY)));

        assertThatThrownBy(() -> {
                    for (int i = 0; i < 100_000; i++) {
                        deaf.send(requests.toArray());
                    }
                })
                .isInstanceOf(SocketException.class);

        assertThat(shed()).extracting(entry -> entry.string("name")).containsExactly("deaf");
    }
}
