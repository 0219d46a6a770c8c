package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.queued.BoundTopics;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DurableSubscriptionsTest {

    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    private Hub client;
    private MessageQueue alarms;

    @BeforeEach
    void connect() {
        client = hub.connect("client");
        alarms = client.queue("alarms");
    }

    private int publish(String topic, String body, int celsius) {
        return client.publishConfirmed(
                        topic,
                        Message.builder()
                                .attribute("celsius", celsius)
                                .text(body)
                                .build())
                .join();
    }

    @Test
    void aQueueKeepsWhatMatchesOnceAndLiveSubscribersGetItToo() {
        Recorder live = Recorder.on(hub.connect("live"), "plant/boiler/temperature");
        assertThat(alarms.bind("plant/+/temperature", Filter.parse("celsius > 30")))
                .isTrue();
        assertThat(alarms.bind("plant/+/temperature", Filter.parse("celsius>30")))
                .isFalse();
        alarms.bind("plant/#", Filter.parse("celsius > 90"));
        hub.restart();
        live.nextGap();

        assertThat(publish("plant/boiler/temperature", "both", 95)).isOne();
        publish("plant/boiler/temperature", "cool", 20);
        publish("office/lamp/temperature", "elsewhere", 95);

        assertThat(Jobs.bodiesIn(alarms)).containsExactly("both");
        assertThat(Jobs.take(alarms).topic()).contains("plant/boiler/temperature");
        assertThat(live.nextText()).isEqualTo("both");
    }

    @Test
    void unbindingEndsOneFilterOrAll() {
        alarms.bind("t", Filter.parse("celsius = 1"));
        alarms.bind("t", Filter.parse("celsius = 2"));
        alarms.bind("t", Filter.parse("celsius = 3"));

        assertThat(alarms.unbind("t", Filter.parse("celsius = 1"))).isTrue();
        publish("t", "one", 1);
        publish("t", "two", 2);
        assertThat(alarms.unbind("t")).isEqualTo(2);
        publish("t", "three", 3);

        assertThat(Jobs.bodiesIn(alarms)).containsExactly("two");
    }

    @Test
    void aPublicationEntersAllItsQueuesOrNoneAndEvenAnUnconfirmedOneHearsOfIt() {
        MessageQueue small = client.queue("small");
        small.create(QueueSettings.DEFAULTS.maxMessages(1).inMemory());
        alarms.bind("t");
        small.bind("#");

        client.publish("t", Message.ofText("fits"));
        client.publish("t", Message.ofText("refused"));

        WaypostException refusal = failureOf(client::flush);
        assertThat(refusal.code()).isEqualTo(ErrorCode.FULL);
        assertThat(refusal).hasMessageContaining("No queue has kept").hasMessageContaining("\"small\"");
        assertThat(Jobs.bodiesIn(alarms)).containsExactly("fits");
    }

    @Test
    void aBindingKeepsOnlyWhatItsCreatorMayStillRead() {
        hub.connectAs("ann", "ann", "application").queue("alarms").bind("plant/#");
        hub.auth.accounts().setPassword("ann", "another");
        hub.addRule("deny application subscribe plant/secret");

        publish("plant/open", "open", 0);
        publish("plant/secret", "secret", 0);
        hub.auth.accounts().removeUser("ann");
        publish("plant/open", "too late", 0);

        assertThat(Jobs.bodiesIn(alarms)).containsExactly("open");
        assertThat(hub.problems()).singleElement().asString().contains("\"alarms\" gets nothing from \"plant/#\"");
    }

    @Test
    void whileTheQueuesAreAwayOnlyBoundTopicsAreRefusedEvenByANewBroker() {
        hub.set("serviceWaitSeconds", 1);
        alarms.bind("plant/#");
        hub.stopQueues();
        hub.stopBroker();
        hub.startBroker();

        assertThat(publish("office/lamp", "passes", 0)).isZero();
        assertThat(failureOf(() -> publish("plant/boiler", "refused", 0)))
                .hasMessageContaining("the hub's queues are not running");

        hub.startQueues();
        publish("plant/boiler", "kept", 0);
        assertThat(Jobs.bodiesIn(alarms)).containsExactly("kept");
    }

    @Test
    void theFileOfBoundTopicsFollowsEveryChangeAndStaysShort() throws IOException {
        BoundTopics file = BoundTopics.of(new Installation(hub.etc));
        Set<String> bound = new HashSet<>();
        Random random = new Random(1);
        for (int change = 0; change < 200; change++) {
            String pattern = "plant/\"\n" + random.nextInt(12);
            if (bound.add(pattern)) {
                alarms.bind(pattern);
            } else {
                bound.remove(pattern);
                alarms.unbind(pattern);
            }
            assertThat(file.read()).isEqualTo(bound);
        }
        assertThat(Files.readAllLines(file.file())).hasSizeLessThanOrEqualTo(24);

        Files.writeString(file.file(), "{\"cut sho", StandardOpenOption.APPEND);
        assertThat(file.read()).containsExactly("#");
        hub.stopQueues();
        hub.startQueues();
        assertThat(file.read()).isEqualTo(bound);
    }

    @Test
    void aFilteredBindingMissesNothingWhileTheFilterEngineIsAway() {
        alarms.bind("t", Filter.parse("celsius > 30"));
        hub.queues.unsetFilters(hub.filters);

        CompletableFuture<Integer> waiting = client.publishConfirmed(
                "t", Message.builder().attribute("celsius", 31).text("hot").build());
        assertThat(failureOf(() -> hub.connect("other")
                        .queue("alarms")
                        .where(Filter.parse("a = 1"))
                        .take(Duration.ZERO)))
                .hasMessageContaining("waypost-siena-filters");
        hub.queues.setFilters(hub.filters);

        waiting.join();
        assertThat(Jobs.bodiesIn(alarms)).containsExactly("hot");
    }

    @Test
    void aFilterThatCouldNotBeReadBackIsRefusedAndNotStored() {
        Message request = Message.of(
                Map.of("queue", "alarms", "pattern", "t", "filter", "not ".repeat(31) + "a not between 1 and 2"));

        assertThat(failureOf(client.action(QueueNames.BIND).request(request)::join))
                .hasMessageContaining("32");

        hub.restart();
        assertThat(hub.problems()).isEmpty();
    }
}
