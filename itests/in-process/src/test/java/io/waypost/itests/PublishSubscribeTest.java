package io.waypost.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Delivery;
import io.waypost.client.Hub;
import io.waypost.client.Observer;
import io.waypost.client.Serializer;
import io.waypost.client.SubscribeOption;
import io.waypost.client.Subscription;
import io.waypost.client.TypedTopic;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PublishSubscribeTest {

    record Reading(String sensor, double celsius, List<String> tags) {}

    @RegisterExtension
    final TestHub hub = new TestHub();

    @Test
    void deliversAMessageStampedByTheHub() {
        hub.set("name", "north").addUser("boiler", "application");
        Recorder recorder = Recorder.on(hub.connect("dashboard"), "plant/+/temperature");
        Message sent = Message.builder()
                .attribute("celsius", 31.5)
                .text("hot")
                .correlation("7")
                .build();
        Instant before = Instant.ofEpochMilli(System.currentTimeMillis());

        Hub boiler = hub.connectAs("boiler");
        boiler.publish("plant/boiler/temperature", sent);

        Delivery delivery = recorder.next();
        assertThat(delivery.topic()).isEqualTo("plant/boiler/temperature");
        assertThat(delivery.message()).isEqualTo(sent);
        assertThat(delivery.sender()).isEqualTo(new Sender("north", "boiler", "boiler", Events.addressOf(boiler)));
        assertThat(delivery.time()).isBetween(before, Instant.now());
    }

    @Test
    void aBundleAndARemoteClientHearEachOther() {
        Hub bundle = hub.connectBundle("com.example.rules");
        Hub remote = hub.connect("remote");
        Numbered inside = Numbered.on(bundle, "in");
        Recorder outside = Recorder.on(remote, "out");

        Numbered.publish(remote, "in", 200_000, 100);
        bundle.publish("out", Message.EMPTY);

        inside.awaitAll(200_000);
        assertThat(outside.next().sender().user()).isEqualTo("bundle:com.example.rules");
    }

    @Test
    void aListenerGetsAMessageOnceWithAllThatMatched() {
        Hub client = hub.connect("client");
        Recorder many = Recorder.on(client, "a/b", "a/+", "#", "a/c");
        Recorder other = Recorder.on(client, "a/#");

        assertThat(client.publishConfirmed("a/b", Message.ofText("first")).join())
                .isEqualTo(1);
        client.publish("z", Message.ofText("second"));

        assertThat(many.next().subscriptions())
                .extracting(Subscription::pattern)
                .containsExactlyInAnyOrder("a/b", "a/+", "#");
        assertThat(many.nextText()).isEqualTo("second");
        assertThat(other.nextText()).isEqualTo("first");
    }

    @Test
    void countsReceiversAsTheyUnsubscribeOneManyAndAll() {
        Hub publisher = hub.connect("publisher");
        Hub client = hub.connect("client");
        Recorder.on(hub.connect("steady"), "#");
        List<Subscription> subscriptions = client.subscribe(List.of("a", "b", "c", "d", "e"), new Recorder());
        Supplier<List<Integer>> counts = () -> Stream.of("a", "b", "c", "d", "e")
                .map(topic -> publisher.publishConfirmed(topic, Message.EMPTY).join())
                .toList();
        assertThat(counts.get()).containsExactly(2, 2, 2, 2, 2);

        subscriptions.get(0).close();
        assertThat(client.unsubscribe("b", "c", "absent")).isEqualTo(2);
        assertThat(counts.get()).containsExactly(1, 1, 1, 2, 2);

        assertThat(client.unsubscribeAll()).isEqualTo(2);
        assertThat(counts.get()).containsExactly(1, 1, 1, 1, 1);
        assertThat(client.subscriptions()).isEmpty();
    }

    @Test
    void aPublisherHearsItselfUnlessItOrTheOperatorSaysNot() {
        Hub client = hub.connect("client");
        client.subscribe("loud", new Recorder());
        client.subscribe("quiet", new Recorder(), SubscribeOption.NO_ECHO);

        assertThat(client.publishConfirmed("loud", Message.EMPTY).join()).isEqualTo(1);
        assertThat(client.publishConfirmed("quiet", Message.EMPTY).join()).isZero();
        assertThat(hub.connect("other").publishConfirmed("quiet", Message.EMPTY).join())
                .isEqualTo(1);

        hub.broker.configure(Map.of("echo", "false"));
        assertThat(client.publishConfirmed("loud", Message.EMPTY).join()).isZero();
    }

    @Test
    void keepsEachSendersOrderAcrossSizesAndReceivers() {
        List<Hub> receivers = List.of(hub.connect("one"), hub.connect("two"), hub.connectBundle("three"));
        List<Numbered> checks = receivers.stream()
                .flatMap(receiver -> Stream.of("a", "b", "c").map(topic -> Numbered.on(receiver, topic)))
                .toList();

        Stream.of("a", "b", "c")
                .map(topic -> CompletableFuture.runAsync(
                        () -> {
                            Hub sender = hub.connect(topic);
                            Random random = new Random(topic.hashCode());
                            for (int i = 0; i < 5000; i++) {
                                sender.publish(
                                        topic, Numbered.message(i, 16 + random.nextInt(1 << random.nextInt(18))));
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        checks.forEach(check -> check.awaitAll(5000));
    }

    @Test
    void carriesTheLargestMessageAndRefusesOneByteMore() {
        Hub client = hub.connect("client");
        Numbered check = Numbered.on(hub.connect("receiver"), "big");

        Numbered.publish(client, "big", 5, 16 << 20);

        check.awaitAll(5);
        assertThatThrownBy(() -> client.publish("big", Message.ofBody(new byte[(16 << 20) + 1])))
                .hasMessageContaining("maxMessageBytes");
        assertThatThrownBy(() -> client.publish("x".repeat(1025), Message.EMPTY))
                .hasMessageContaining("maxTopicBytes");
    }

    @Test
    void aRefusalReachesAPublisherThatAskedForNoConfirmation() {
        Hub client = hub.connect("client");
        Recorder recorder = Recorder.on(client, "#");
        CompletableFuture<WaypostException> observed = new CompletableFuture<>();
        client.observe(new Observer() {
            @Override
            public void sendFailed(WaypostException cause) {
                observed.complete(cause);
            }
        });

        client.publish(
                "a",
                Message.of(
                        IntStream.range(0, 1025).boxed().collect(Collectors.toMap(String::valueOf, number -> number))));
        client.publish("a", Message.ofText("next"));

        assertThatThrownBy(client::flush).hasMessageContaining("maxAttributes");
        assertThat(observed.join().code()).isEqualTo(ErrorCode.LIMIT);
        assertThat(recorder.nextText()).isEqualTo("next");
    }

    @Test
    void closingSendsWhatWasPublished() {
        Numbered check = Numbered.on(hub.connect("receiver"), "a");

        try (Hub client = hub.connect("hasty")) {
            IntStream.range(0, 50_000).forEach(number -> client.publish("a", Numbered.message(number, 200)));
        }

        check.awaitAll(50_000);
    }

    @Test
    void aBareBodysArrayMayBeUsedAgain() {
        Hub client = hub.connect("client");
        Recorder recorder = Recorder.on(client, "a");
        byte[] body = {'1'};

        client.publish("a", body);
        body[0] = '2';
        client.publish("a", body);

        assertThat(recorder.next().message()).isEqualTo(Message.ofText("1"));
        assertThat(recorder.nextText()).isEqualTo("2");
    }

    @Test
    void carriesTypedBodies() {
        Hub client = hub.connect("client");
        TypedTopic<Reading> readings = client.topic("readings", Serializer.json(Reading.class));
        BlockingQueue<Reading> heard = new LinkedBlockingQueue<>();
        readings.subscribe(heard::add);
        Recorder raw = Recorder.on(client, "readings");
        Reading reading = new Reading("boiler", 31.5, List.of("é"));

        client.topic("readings", Serializer.text()).publish("not JSON");
        readings.publish(reading);

        await().until(() -> List.copyOf(heard), List.of(reading)::equals);
        assertThat(raw.next().body(Serializer.bytes())).asString(UTF_8).isEqualTo("not JSON");
        assertThat(raw.next().message().contentType()).contains("application/json");
    }

    @Test
    void blockedAndThrowingListenersHarmOnlyThemselves() {
        Hub client = hub.connect("client");
        CountDownLatch release = new CountDownLatch(1);
        List<Numbered> blocked = IntStream.range(0, 8)
                .mapToObj(number -> Numbered.on(client, "a", delivery -> release.await()))
                .toList();
        AtomicInteger thrown = new AtomicInteger();
        client.subscribe("a", delivery -> {
            throw new AssertionError("failure " + thrown.incrementAndGet());
        });
        Numbered healthy = Numbered.on(client, "a");

        Numbered.publish(client, "a", 1000, 16);

        healthy.awaitAll(1000);
        assertThat(client.publishConfirmed("b", Message.EMPTY).join()).isZero();
        await().until(() -> thrown.get() == 1000);
        release.countDown();
        blocked.forEach(check -> check.awaitAll(1000));
    }

    @Test
    void aListenerMayCallItsOwnClient() {
        Hub client = hub.connect("client");
        Recorder later = new Recorder();
        client.subscribe("first", delivery -> {
            client.subscribe("second", later);
            client.publishConfirmed("second", Message.ofText("from the listener"))
                    .join();
        });

        client.publish("first", Message.EMPTY);

        assertThat(later.nextText()).isEqualTo("from the listener");
    }

    @Test
    void capsAUsersSubscriptionsAndFreesThemWhenItLeaves() {
        hub.broker.configure(Map.of("maxSubscriptionsPerUser", "3"));
        Hub first = hub.connect("first");
        Hub second = hub.connect("second");
        Recorder.on(first, "a", "b");

        assertThatThrownBy(() -> Recorder.on(second, "c", "d")).hasMessageContaining("maxSubscriptionsPerUser");
        assertThat(second.subscriptions()).isEmpty();

        first.close();
        await().until(() -> hub.broker.interests().isEmpty());
        Recorder.on(second, "c", "d");
        assertThat(hub.broker.interests()).hasSize(2);
    }
}
