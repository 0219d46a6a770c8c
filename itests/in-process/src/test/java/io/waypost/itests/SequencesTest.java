package io.waypost.itests;

import static io.waypost.filter.Filter.where;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.SequenceListener;
import io.waypost.client.Subscription;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SequencesTest {

    private static final Filter A = where("is").equalTo("a");
    private static final Filter B = where("is").equalTo("b");

    @RegisterExtension
    final TestHub hub = new TestHub();

    /** Hears the events of each match one after another. */
    private static SequenceListener into(Recorder recorder) {
        return new SequenceListener() {
            @Override
            public void onMatch(List<Delivery> events) {
                events.forEach(recorder::onDelivery);
            }

            @Override
            public void onGap(Gap gap) {
                recorder.onGap(gap);
            }
        };
    }

    private static int publish(Hub client, String topic, String letter, Object body) {
        return client.publishConfirmed(
                        topic,
                        Message.builder()
                                .attribute("is", letter)
                                .text(body.toString())
                                .build())
                .join();
    }

    @Test
    void deliversEachMatchAsAList() {
        Hub client = hub.connect("client");
        List<List<String>> matches = new CopyOnWriteArrayList<>();
        client.subscribe(
                "t",
                Sequence.of(A, B, A),
                events -> matches.add(
                        events.stream().map(event -> event.message().text()).toList()));

        String letters = "aabxababbaaba";
        IntStream.range(0, letters.length()).forEach(i -> publish(client, "t", letters.substring(i, i + 1), i));

        await().until(() -> matches, List.of(List.of("1", "2", "4"), List.of("10", "11", "12"))::equals);
    }

    @Test
    void eachEventKeepsItsOwnTopicSenderAndBodyHoweverLarge() {
        Recorder recorder = new Recorder();
        Subscription subscription = hub.connect("client").subscribe("t/+", Sequence.of(A, B), into(recorder));

        assertThat(publish(hub.connect("one"), "t/1", "a", "1".repeat(3 << 20))).isZero();
        assertThat(publish(hub.connect("two"), "t/2", "b", "2".repeat(3 << 20))).isOne();

        Delivery first = recorder.next();
        Delivery second = recorder.next();
        assertThat(List.of(
                        first.topic(),
                        first.sender().name(),
                        second.topic(),
                        second.sender().name()))
                .containsExactly("t/1", "one", "t/2", "two");
        assertThat(first.message().text() + second.message().text())
                .isEqualTo("1".repeat(3 << 20) + "2".repeat(3 << 20));
        assertThat(first.time()).isBeforeOrEqualTo(second.time());
        assertThat(first.subscriptions()).containsExactly(subscription);
    }

    @Test
    void noMatchSpansASuspension() {
        Hub client = hub.connect("client");
        Recorder recorder = new Recorder();
        Subscription subscription = client.subscribe("t", Sequence.of(A, B), into(recorder));
        publish(client, "t", "a", 0);

        subscription.suspend();
        Stream.of("b", "x", "a").forEach(letter -> publish(client, "t", letter, "skipped"));
        assertThat(subscription.resume()).isEqualTo(2);

        assertThat(publish(client, "t", "b", 1)).isZero();
        publish(client, "t", "a", 2);
        publish(client, "t", "b", 3);
        assertThat(List.of(recorder.nextText(), recorder.nextText())).containsExactly("2", "3");
    }

    @Test
    void aMatchHoldsNoEventThatItsSubscriberMayNoLongerRead() {
        hub.addRule("allow reader subscribe t/#");
        Recorder recorder = new Recorder();
        hub.connectAs("reader", "reader", "reader").subscribe("t/+", Sequence.of(A, B), into(recorder));
        Hub sender = hub.connect("sender");
        publish(sender, "t/secret", "a", 0);

        hub.addRule("deny reader subscribe t/secret");
        await().until(() -> hub.broker.clientsOf("t/secret").isEmpty());

        assertThat(publish(sender, "t/open", "b", 1)).isZero();
        publish(sender, "t/open", "a", 2);
        publish(sender, "t/secret", "a", 3);
        publish(sender, "t/open", "b", 4);
        assertThat(List.of(recorder.nextText(), recorder.nextText())).containsExactly("2", "4");
    }

    @Test
    void matchesDroppedForRoomAreAGapAndClosingFreesTheRest() {
        hub.filters.configure(Map.of("sequenceBudgetBytes", 50_000));
        Hub client = hub.connect("client");
        Recorder recorder = new Recorder();
        Subscription subscription = client.subscribe("t", Sequence.of(A, B).per("body"), into(recorder));

        IntStream.range(0, 300).forEach(key -> publish(client, "t", "a", key));

        Gap gap = recorder.nextGap();
        assertThat(gap.code()).isEqualTo(ErrorCode.LIMIT);
        assertThat(gap.reason()).matches("The hub dropped \\d+ begun matches of .*per body.*sequenceBudgetBytes.*");
        assertThat((Long) hub.filters.figures().get("sequenceBytes")).isBetween(1L, 50_000L);
        subscription.close();
        assertThat(hub.filters.figures()).containsEntry("sequenceBytes", 0L);
    }

    @Test
    void subFollowsASequenceForEachKey() {
        String[] sequence = {
            "sub",
            "logins",
            "--where",
            "ok = false",
            "--then",
            "ok = true",
            "--within",
            "5m",
            "--per",
            "user",
            "-n",
            "1"
        };
        Run plain = Run.of(hub, sequence).says("subscribed");
        Run json = Run.of(
                        hub,
                        Stream.concat(Stream.of(sequence), Stream.of("--json")).toArray(String[]::new))
                .says("subscribed");

        Run.of(hub, "pub", "logins", "first", "-a", "ok=false", "-a", "user=1").succeeds();
        Run.of(hub, "pub", "logins", "other", "-a", "ok=true", "-a", "user=2").succeeds();
        Run.of(hub, "pub", "logins", "second", "-a", "ok=true", "-a", "user=1").succeeds();

        assertThat(plain.succeeds()).isEqualTo("first\nsecond\n");
        assertThat(Message.of(MessageJson.readAttributes(json.succeeds().getBytes(UTF_8)))
                        .groups("events"))
                .extracting(event -> event.string("topic") + " " + event.string("body"))
                .containsExactly("logins first", "logins second");
    }

    @Test
    void subNamesWhatASequenceLacks() {
        Run.of(hub, "sub", "t", "--then", "a = 1").fails(2, "--then needs --where");
        Run.of(hub, "sub", "t", "--where", "a = 1", "--per", "b").fails(2, "Add its later steps with --then");
        Run.of(hub, "sub", "t", "u", "--where", "a = 1", "--then", "a = 2").fails(2, "one pattern");
        Run.of(hub, "sub", "t", "--where", "a = 1", "--then", "a = 2", "--within", "0")
                .fails(2, "window");
    }
}
