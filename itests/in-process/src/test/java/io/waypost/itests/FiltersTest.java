package io.waypost.itests;

import static io.waypost.filter.Filter.where;
import static io.waypost.itests.Recorder.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.broker.Broker;
import io.waypost.bytes.ByteReader;
import io.waypost.client.Hub;
import io.waypost.client.Serializer;
import io.waypost.client.Subscription;
import io.waypost.client.TypedTopic;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.siena.internal.SienaFilters;
import io.waypost.wire.Frames;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FiltersTest {

    @RegisterExtension
    final TestHub hub = new TestHub();

    private static int publish(Hub client, String topic, Object celsius) {
        return client.publishConfirmed(topic, Message.of("celsius", celsius)).join();
    }

    private static List<Message> listed(Hub client, Message request) {
        return client.action("subscription-list").request(request).join().groups("subscriptions");
    }

    @Test
    void theHubSendsOnlyWhatMatchesBothPatternAndFilter() {
        Recorder alarms = new Recorder();
        hub.connect("alarms").subscribe("plant/+/temperature", where("celsius").greaterThan(30), alarms);
        Hub sensor = hub.connect("sensor");

        assertThat(publish(sensor, "plant/boiler/temperature", 30)).isZero();
        assertThat(publish(sensor, "plant/boiler/temperature", "99")).isZero();
        assertThat(publish(sensor, "plant/boiler/pressure", 99)).isZero();
        assertThat(publish(sensor, "plant/boiler/temperature", 30.5)).isOne();

        assertThat(alarms.next().message().number("celsius")).isEqualTo(30.5);
    }

    @Test
    void aListenerUnderSeveralMatchingFiltersGetsAnEventOnce() {
        Hub client = hub.connect("client");
        Recorder recorder = new Recorder();
        Recorder other = new Recorder();
        Subscription plain = client.subscribe("a/b", recorder);
        client.subscribe("a/b", Filter.parse("celsius = 40"), other);
        List<Subscription> made = client.subscribe(
                List.of("a/#", "+/b"),
                List.of(Filter.parse("celsius > 30 or celsius > 35"), Filter.parse("celsius < 0")),
                recorder);

        assertThat(publish(client, "a/b", 40)).isOne();
        publish(client, "a/c", -1);

        assertThat(recorder.next().subscriptions()).containsExactlyInAnyOrder(plain, made.get(0), made.get(2));
        assertThat(recorder.next().subscriptions()).containsExactly(made.get(1));
        assertThat(other.next().topic()).isEqualTo("a/b");
    }

    @Test
    void aTypedTopicFiltersOnItsJsonBody() {
        record Reading(String site, double celsius) {}
        TypedTopic<Reading> readings = hub.connect("client").topic("readings", Serializer.json(Reading.class));
        List<Reading> heard = new CopyOnWriteArrayList<>();
        readings.subscribe(where("body.celsius").greaterThan(30), heard::add);

        readings.publish(new Reading("north", 20));
        readings.publish(new Reading("south", 31));

        await().until(() -> heard, List.of(new Reading("south", 31))::equals);
    }

    @Test
    void unsubscribingByAFilterEndsTheCallersSubscriptionsThatItCovers() {
        Hub client = hub.connect("client");
        Hub other = hub.connect("other");
        Recorder recorder = new Recorder();
        other.subscribe("a", Filter.parse("celsius > 50"), new Recorder());
        client.subscribe(
                List.of("a", "b/c"),
                Stream.of("celsius > 50", "celsius = 40 and site = 'x'", "celsius > 20", "")
                        .map(Filter::parse)
                        .toList(),
                recorder);

        assertThat(client.unsubscribe("b/+", Filter.parse("celsius > 45"))).isOne();
        assertThat(client.unsubscribe(Filter.parse("celsius > 30"))).isEqualTo(3);

        assertThat(listed(client, Message.of("topic", "a")).stream()
                        .map(each -> each.string("name") + ": " + each.string("filter")))
                .containsExactlyInAnyOrder("client: celsius > 20", "client: ", "other: celsius > 50");
        assertThat(client.unsubscribe(Filter.everything())).isEqualTo(4);
        assertThat(hub.broker.interests())
                .singleElement()
                .extracting(Broker.Interest::filter)
                .isEqualTo(where("celsius").greaterThan(50));
    }

    @Test
    void aSuspendedSubscriptionStaysAndCountsWhatItSkips() {
        hub.addRule("allow reader subscribe a");
        Recorder recorder = new Recorder();
        Subscription hot = hub.connectAs("reader", "reader", "reader")
                .subscribe("a", where("celsius").greaterThan(30), recorder);
        Hub sensor = hub.connect("sensor");

        hot.suspend();
        assertThat(publish(sensor, "a", 31) + publish(sensor, "a", 20)).isZero();
        hot.suspend();
        publish(sensor, "a", 32);

        assertThat(listed(sensor, Message.EMPTY).get(0).attributes())
                .containsEntry("suspended", true)
                .containsEntry("skipped", 2L);
        assertThat(hot.resume()).isEqualTo(2);
        assertThat(hot.resume()).isZero();
        publish(sensor, "a", 33);
        assertThat(recorder.next().message().integer("celsius")).isEqualTo(33);
    }

    @Test
    void filtersAndSuspensionsOutlastARestart() {
        Hub client = hub.connect("client");
        Recorder recorder = new Recorder();
        client.subscribe("a", where("celsius").greaterThan(30), recorder);
        Subscription before = client.subscribe("b", recorder);
        Subscription during = client.subscribe("c", recorder);
        before.suspend();

        hub.stop();
        await().until(() -> !client.isConnected());
        during.suspend();
        hub.start();

        assertThat(recorder.nextGap().code()).isEqualTo(ErrorCode.SHUTDOWN);
        assertThat(List.of(
                        publish(client, "a", 1),
                        publish(client, "b", 1),
                        publish(client, "c", 1),
                        publish(client, "a", 31)))
                .containsExactly(0, 0, 0, 1);
        assertThat(before.resume()).isOne();
    }

    @Test
    void withoutTheEngineAFilterIsRefusedWithTheFeatureToInstall() {
        hub.broker.unsetEngine(hub.filters);
        Hub client = hub.connect("client");

        assertThatThrownBy(() -> client.subscribe("a", where("celsius").exists(), new Recorder()))
                .hasMessageContaining("feature:install waypost-siena-filters");

        assertThat(client.subscriptions()).isEmpty();
        client.subscribe("a", Filter.everything(), new Recorder());
        assertThat(publish(client, "a", 1)).isOne();
    }

    @Test
    void whileTheEngineIsReplacedOnlyFilteredSubscriptionsHaveAGap() {
        Hub client = hub.connect("client");
        Recorder plain = Recorder.on(client, "a");
        Recorder filtered = new Recorder();
        client.subscribe("a", where("celsius").greaterThan(30), filtered);
        publish(client, "a", 1);

        // As Declarative Services replaces a service.
        hub.broker.setEngine(new SienaFilters(Map.of()));
        hub.broker.unsetEngine(hub.filters);

        assertThat(filtered.nextGap().reason()).isEqualTo("The hub's filter engine was stopped.");
        publish(client, "a", 2);
        publish(client, "a", 31);
        assertThat(filtered.next().message().integer("celsius")).isEqualTo(31);
        assertThat(Stream.generate(plain::next)
                        .limit(3)
                        .map(each -> each.message().integer("celsius")))
                .containsExactly(1L, 2L, 31L);
    }

    @Test
    void aFilterIsHeldToItsLimitAndToTheBudget() {
        Hub client = hub.connect("client");
        String longest = "x".repeat(65_536 - "a = ''".length());
        client.subscribe("a", where("a").equalTo(longest), new Recorder()).close();

        assertThatThrownBy(() -> client.subscribe("a", where("a").equalTo(longest + "x"), new Recorder()))
                .hasMessage("A filter of 65537 bytes is over the limit of 65536 (maxFilterBytes).");
        assertThat(failureOf(() -> client.subscribe("a", where("a").equalTo("x".repeat(17 << 20)), new Recorder()))
                        .code())
                .isEqualTo(ErrorCode.LIMIT);

        assertThatThrownBy(() -> client.subscribe(
                        Collections.nCopies(100_000, "a"),
                        Collections.nCopies(100_000, Filter.everything()),
                        new Recorder()))
                .hasMessageContaining("that one call may make");

        hub.broker.configure(Map.of("subscriptionBudgetBytes", 100_000));
        List<Filter> filters =
                IntStream.range(0, 1000).mapToObj(where("a")::equalTo).toList();
        assertThatThrownBy(() -> client.subscribe("a", filters, new Recorder()))
                .hasMessageContaining("subscriptionBudgetBytes");
        for (int round = 0; round < 5; round++) {
            client.subscribe("a", filters.subList(0, 100), new Recorder());
            assertThat(client.unsubscribeAll()).isEqualTo(100);
        }
        assertThat(client.isConnected()).isTrue();
    }

    @Test
    void aBadFilterFromAnotherClientLibraryEndsThatRequestAlone() throws IOException {
        RawClient raw = hub.raw("raw");

        raw.send(Frames.frame(
                Frames.SUBSCRIBE,
                out -> out.writeVarint(7)
                        .writeVarint(1)
                        .writeByte(Frames.FILTERED)
                        .writeVarint(2)
                        .writeVarint(1)
                        .writeText("a")
                        .writeText("n = 1")
                        .writeVarint(2)
                        .writeText("a")
                        .writeText("n =")));

        ByteReader refusal = raw.expect(Frames.REFUSAL);
        assertThat(refusal.readVarint()).isEqualTo(7);
        assertThat(Frames.readFailure(refusal)).hasMessageStartingWith("Bad filter at column 4");
        assertThat(hub.broker.interests()).isEmpty();
        raw.subscribe("a");
        assertThat(hub.broker.interests()).hasSize(1);
    }

    @Test
    void messagesThatAreMatchedOffTheReadingThreadArriveOnceAndInOrder() {
        Hub client = hub.connect("client");
        Recorder recorder = new Recorder();
        client.subscribe(
                "a",
                Filter.allOf(IntStream.range(0, 500)
                        .mapToObj(i -> Filter.not(where("body").contains("q" + i)))
                        .toList()),
                recorder);
        Recorder plain = Recorder.on(client, "a");
        List<String> bodies =
                List.of("short", "x".repeat(100_000), "x".repeat(100_000) + "q7", "y".repeat(300_000), "last");

        bodies.forEach(body -> client.publish("a", Message.ofText(body)));

        assertThat(Stream.generate(plain::nextText).limit(5).toList()).isEqualTo(bodies);
        assertThat(Stream.generate(recorder::nextText).limit(4).map(String::length))
                .containsExactly(5, 100_000, 300_000, 4);
    }

    @Test
    void aSuspensionThatBeganAndEndedWhileTheHubWasAwaySkipsNothing() {
        Hub client = hub.connect("client");
        Recorder recorder = new Recorder();
        Subscription subscription = client.subscribe("a", recorder);
        hub.stop();
        await().until(() -> !client.isConnected());

        subscription.suspend();
        client.publish("a", Message.ofText("waited"));
        subscription.resume();
        hub.start();

        recorder.nextGap();
        assertThat(recorder.nextText()).isEqualTo("waited");
    }

    @Test
    void manyFiltersThatLoseTheirEngineAreOneRefusalAndAllComeBack() {
        Hub client = hub.connect("client");
        Recorder recorder = new Recorder();
        client.subscribe(
                "a",
                IntStream.range(0, 5000).mapToObj(where("celsius")::equalTo).toList(),
                recorder);

        hub.broker.unsetEngine(hub.filters);
        assertThat(recorder.nextGap().reason()).contains("engine was stopped");
        assertThat(recorder.nextGap().reason()).contains("Cannot start again yet");
        client.flush();
        assertThat(hub.problems()).singleElement().asString().contains("waypost-siena-filters");
        hub.broker.setEngine(hub.filters);

        assertThat(recorder.nextGap().reason()).contains("taken the subscription again");
        await().until(() -> hub.broker.figures().get("subscriptions").equals(5000));
        assertThat(hub.problems()).isEmpty();
        publish(client, "a", 4999);

        assertThat(recorder.nextPastGaps().message().integer("celsius")).isEqualTo(4999);
    }

    @Test
    void suspendingOneFilterLeavesItsListenersOthersAlone() {
        Hub client = hub.connect("client");
        Recorder recorder = new Recorder();
        List<Subscription> made = client.subscribe(
                "a", List.of(where("celsius").greaterThan(10), where("celsius").greaterThan(20)), recorder);

        made.get(0).suspend();
        publish(client, "a", 15);
        publish(client, "a", 25);

        assertThat(recorder.next().subscriptions()).containsExactly(made.get(1));
        assertThat(made.get(1).resume()).isZero();
        assertThat(made.get(0).resume()).isEqualTo(2);
    }

    @Test
    void subscribersThatComeAndGoCostOthersNoEvent() {
        Hub steady = hub.connect("steady");
        Hub fickle = hub.connect("fickle");
        Recorder recorder = new Recorder();
        steady.subscribe(
                "a", IntStream.range(0, 10).mapToObj(where("n")::equalTo).toList(), recorder);
        List<Filter> passing =
                IntStream.range(0, 300).mapToObj(where("n")::equalTo).toList();

        CompletableFuture<Void> churn =
                CompletableFuture.runAsync(() -> IntStream.range(0, 30).forEach(round -> {
                    fickle.subscribe("a", passing, delivery -> {});
                    fickle.unsubscribeAll();
                }));
        for (int sent = 0; !churn.isDone(); sent += 100) {
            IntStream.range(sent, sent + 100).forEach(i -> steady.publish("a", Message.of("n", i % 20, "i", i)));
            IntStream.range(sent, sent + 100)
                    .filter(i -> i % 20 < 10)
                    .forEach(i ->
                            assertThat(recorder.next().message().integer("i")).isEqualTo(i));
        }
        churn.join();
    }

    @Test
    void subTakesAFilterAndNamesAMistakeInOne() {
        Run sub = Run.of(hub, "sub", "a", "b", "--where", "celsius > 30 OR body.hot = true", "--count", "2")
                .says("subscribed");

        Run.of(hub, "pub", "a", "cold", "-a", "celsius=20").succeeds();
        Run.of(hub, "pub", "b", "hot", "-a", "celsius=31").succeeds();
        Run.of(hub, "pub", "a", "{\"hot\": true}").succeeds();

        assertThat(sub.succeeds()).isEqualTo("hot\n{\"hot\": true}\n");
        Run.of(hub, "sub", "a", "--where", "site = north").fails(2, "--where \"site = north\": Bad filter at column 8");
        Run.of(hub, "sub", "a", "--where", "a=1", "and", "b=2").fails(2, "Put the whole of it in quotes");
    }

    @Test
    void filterTestSaysWhichConstraintFails() {
        String filter = "symbol = 'AB' and price > 10 and tags has 'x'";
        Run failing = Run.of(hub, "filter-test", filter, "-a", "symbol=AB", "-a", "price=9.5");

        failing.fails(1, "The event does not match.");
        assertThat(failing.out.toString(UTF_8).lines())
                .containsExactly(
                        "FAILS         BECAUSE", "price > 10    price is 9.5", "tags has 'x'  tags is missing");
        assertThat(Run.of(
                                hub,
                                "filter-test",
                                filter,
                                "-a",
                                "symbol=AB",
                                "--event",
                                "{\"price\": 11, \"tags\": [\"x\"]}")
                        .succeeds())
                .isEqualTo("The event matches.\n");
    }
}
