package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Hub;
import io.waypost.client.Job;
import io.waypost.client.MessageQueue;
import io.waypost.client.PutOption;
import io.waypost.filter.Filter;
import io.waypost.kafka.internal.KafkaComponent;
import io.waypost.message.Message;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What a queue on Kafka refuses, what Kafka's own clients see of it, and moving it there and back. */
class KafkaRecordsTest {

    @RegisterExtension
    static final KafkaBroker KAFKA = new KafkaBroker();

    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    private KafkaComponent kafka;
    private MessageQueue jobs;

    @BeforeEach
    void attach() {
        kafka = KAFKA.attach(hub);
        jobs = hub.connect("client").queue("jobs");
    }

    private static void produce(String topic, String codec, String key, String value, Header... headers) {
        try (Producer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", KAFKA.cluster.servers(), "compression.type", codec),
                new StringSerializer(),
                new StringSerializer())) {
            producer.send(new ProducerRecord<>(KAFKA.prefix + topic, 0, key, value, List.of(headers)));
        }
    }

    private static ConsumerRecord<String, String> firstOf(String topic) {
        try (var consumer = new KafkaConsumer<>(
                Map.<String, Object>of("bootstrap.servers", KAFKA.cluster.servers(), "auto.offset.reset", "earliest"),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition(KAFKA.prefix + topic, 0)));
            return consumer.poll(Recorder.PATIENCE).iterator().next();
        }
    }

    private static void makeTopic(String topic, int partitions) throws Exception {
        try (Admin admin = KAFKA.cluster.admin()) {
            admin.createTopics(List.of(new NewTopic(KAFKA.prefix + topic, partitions, (short) 1)))
                    .all()
                    .get();
        }
    }

    @Test
    void whatKafkaLacksIsRefusedByName() {
        QueueSettings usual = QueueSettings.DEFAULTS;
        MessageQueue inside = hub.connectBundle("com.example.operator").queue("jobs");
        Map<String, ThrowingCallable> refused = Map.of(
                "inMemory", () -> jobs.create(usual.inMemory()),
                "maxMessages", () -> jobs.create(usual.maxMessages(1)),
                "maxBytes", () -> jobs.create(usual.maxBytes(1)),
                "timeToLive", () -> jobs.create(usual.timeToLive(Duration.ofDays(1))),
                "delay",
                        () -> jobs.put(Message.EMPTY, PutOption.delay(Duration.ofDays(1)))
                                .join(),
                "expiry",
                        () -> jobs.put(Message.EMPTY, PutOption.timeToLive(Duration.ofDays(1)))
                                .join(),
                "idempotency keys",
                        () -> jobs.put(Message.EMPTY, PutOption.key("k")).join(),
                "filters", () -> Jobs.of(jobs.where(Filter.parse("a = 1")), 1),
                "bindings", () -> jobs.bind("a"),
                "pause", inside::pause);

        refused.forEach((feature, call) ->
                assertThat(failureOf(call)).hasMessageContainingAll("\"jobs\" is on Kafka", feature));

        assertThat(Sites.ask(hub, QueueNames.LIST, Map.of()).groups("queues")).isEmpty();
    }

    @Test
    void theHubsRulesAndLimitsApply() {
        hub.addRule("allow worker put jobs/#");
        Hub worker = hub.connectAs("bob", "worker", "worker");
        kafka.configure(KAFKA.settings(Map.of("maxQueuesPerUser", 1)));

        assertThat(failureOf(worker.queue("jobs").put(Message.EMPTY)::join).code())
                .isEqualTo(ErrorCode.DENIED);
        jobs.create(QueueSettings.DEFAULTS);
        assertThat(worker.queue("jobs").put(Message.EMPTY).join()).isTrue();
        assertThat(failureOf(() -> Jobs.of(worker.queue("jobs"), 1)).code()).isEqualTo(ErrorCode.DENIED);
        assertThat(failureOf(hub.connect("maker").queue("jobs/more").put(Message.EMPTY)::join))
                .hasMessageContaining("maxQueuesPerUser");
    }

    @Test
    void aMistakeInTheSettingsIsNamedAndTheLastGoodOnesStay() {
        kafka.configure(KAFKA.settings(Map.of("enable.idempotence", "false")));

        assertThat(hub.problems())
                .containsExactly("etc/io.waypost.kafka.cfg: enable.idempotence is for the hub to set. Remove it.");
        kafka.configure(KAFKA.settings(Map.of(
                "security.protocol", "SASL_PLAINTEXT", "sasl.jaas.config", "Login required password=top secret;")));
        assertThat(hub.problems())
                .singleElement()
                .asString()
                .contains("sasl.jaas.config")
                .doesNotContain("secret");
        assertThat(jobs.put(Message.EMPTY).join()).isTrue();
    }

    @Test
    void aQueueWhoseTopicKafkaRefusesIsNotLeftBehind() {
        hub.connect("maker").queue("jobs/a/b").create(QueueSettings.DEFAULTS);

        assertThat(failureOf(() -> hub.connect("maker").queue("jobs/a_b").create(QueueSettings.DEFAULTS)))
                .hasMessageContaining("collides");

        assertThat(Sites.ask(hub, QueueNames.LIST, Map.of()).groups("queues"))
                .map(row -> row.string("name"))
                .containsExactly("jobs/a/b");
    }

    @Test
    void kafkasConsumerSeesTheBodyAndTheAttributes() {
        hub.connect("maker")
                .queue("jobs/größe 1")
                .put(Message.builder()
                        .attribute("file", "a.png")
                        .attribute("sizes", List.of(1, 2))
                        .text("shrink")
                        .build())
                .join();

        ConsumerRecord<String, String> record = firstOf("jobs.gr__C3__B6__C3__9Fe__201");

        assertThat(record.value()).isEqualTo("shrink");
        assertThat(record.headers().lastHeader("file").value()).asString(UTF_8).isEqualTo("a.png");
        assertThat(record.headers().lastHeader("sizes").value()).asString(UTF_8).isEqualTo("[1,2]");
    }

    @Test
    void plainRecordsAreConsumedWhateverTheirCodec() {
        jobs.create(QueueSettings.DEFAULTS);
        List<String> codecs = List.of("none", "gzip", "snappy", "lz4", "zstd");
        codecs.forEach(codec -> produce(
                "jobs",
                codec,
                "k",
                codec,
                new RecordHeader("width", "64".getBytes(UTF_8)),
                new RecordHeader("waypost", new byte[] {1, 9})));
        produce("jobs", "none", null, null);

        Jobs worker = Jobs.of(jobs, 10);
        Job first = worker.next("none", 1);

        assertThat(first.message().attributes()).containsEntry("width", "64").containsEntry("kafkaKey", "k");
        assertThat(first.sender().user()).isEqualTo("kafka:");
        assertThat(worker.finish(5)).containsExactly("gzip", "snappy", "lz4", "zstd", "");
    }

    /** These bytes never change. */
    @Test
    void whatTheFirstFormatHasStoredIsRead() throws Exception {
        jobs.create(QueueSettings.DEFAULTS);
        makeTopic("jobs.old", 1);
        produce(
                "__queues",
                "none",
                "{\"group\":\"\",\"mailbox\":false,\"name\":\"jobs/old\"}",
                "{\"creator\":\"ann\",\"owned\":true,\"settings\":{\"maxAttempts\":7}}");
        produce(
                "__queues",
                "none",
                "{\"group\":\"audit\",\"mailbox\":false,\"name\":\"jobs/old\"}",
                "{\"creator\":\"bob\",\"reading\":\"ORDERED\"}");
        produce(
                "jobs.old",
                "none",
                null,
                "body",
                new RecordHeader(
                        "waypost",
                        HexFormat.of()
                                .parseHex("0100" + "03" + "0168" + "03616e6e" + "016e" + "0161" + "00000000000003e8"
                                        + "02" + "0000")));
        Hub client = hub.connect("reader");

        Job job = Jobs.take(client.queue("jobs/old").group("audit").ordered());

        assertThat(List.of(job.message().text(), job.sender().user(), job.time()))
                .containsExactly("body", "ann", Instant.ofEpochSecond(1));
        Message described = Jobs.describe(client, "jobs/old");
        assertThat(QueueSettings.of(described.group("settings")).maxAttempts()).isEqualTo(7);
        assertThat(described.groups("groups").getFirst().string("creator")).isEqualTo("bob");
    }

    @Test
    void whatEveryGroupHasSettledIsDeletedUnlessTheTopicIsSomebodyElses() throws Exception {
        makeTopic("jobs.theirs", 1);
        makeTopic("jobs.wide", 2);
        Hub client = hub.connect("worker");
        for (String name : List.of("jobs/theirs", "jobs")) {
            Jobs.put(client.queue(name), "a", "b");
            Jobs.take(client.queue(name)).ack();
        }

        await().until(() -> firstOf("jobs").value().equals("b"));
        Run.of(hub, "queue-purge", "jobs/theirs", "--yes").fails(2, "deletes no record");
        Run.of(hub, "queue-delete", "jobs/theirs", "--yes").succeeds();
        assertThat(firstOf("jobs.theirs").value()).isEqualTo("a");
        assertThat(failureOf(client.queue("jobs/wide").put(Message.EMPTY)::join))
                .hasMessageContaining("has 2 partitions");
        Run.of(hub, "queue-purge", "jobs", "--yes").succeeds();
        assertThat(jobs.size()).isZero();
    }

    @Test
    void aDeadLetterIsReplayedForTheGroupThatGaveItUp() {
        Jobs audit = Jobs.of(jobs.group("audit"), 5);
        Jobs worker = Jobs.of(jobs, 5);
        Jobs.put(jobs, "a");
        audit.next("a", 1).ack();
        worker.next("a", 1).reject("not yet");
        await().until(() -> jobs.deadLetters().size() == 1);

        assertThat(Run.of(hub, "queue-replay", "jobs").succeeds()).startsWith("Replayed 1 message");
        Jobs.put(jobs, "b");

        assertThat(worker.next("a", 1).deadLetter()).isEmpty();
        audit.next("b", 1);
        assertThat(jobs.deadLetters().size()).isZero();
    }

    @Test
    void aQueueMovesToKafkaAndBackInOrderAndNoSettingHidesIt(@TempDir Path folder) {
        String file = folder.resolve("jobs.jsonl").toString();
        hub.setForQueues("externalQueues", "");
        jobs.putAll(Jobs.numbers(3000).stream()
                        .map(text ->
                                Message.builder().attribute("n", 1.5).text(text).build())
                        .toList())
                .join();
        List<Entry> before = jobs.browse().toList();
        hub.setForQueues("externalQueues", "jobs");
        assertThat(hub.problems()).singleElement().asString().contains("stays on this hub's disk");

        for (String external : List.of("jobs", "")) {
            Run.of(hub, "queue-export", "jobs", file, "--yes").succeeds();
            Run.of(hub, "queue-delete", "jobs", "--yes").succeeds();
            hub.setForQueues("externalQueues", external);
            Run.of(hub, "queue-import", "jobs", file).succeeds();

            assertThat(Jobs.describe(hub.connect("reader"), "jobs").has("provider"))
                    .isEqualTo(!external.isEmpty());
            assertThat(jobs.browse().toList())
                    .isEqualTo(before)
                    .map(Entry::stamp)
                    .isEqualTo(before.stream().map(Entry::stamp).toList());
        }
    }

    @Test
    void withoutItsProviderAnExternalQueueIsRefusedAndNotMadeOnTheHubsDisk() {
        hub.set("serviceWaitSeconds", 1);
        kafka.close();

        assertThat(failureOf(jobs.put(Message.EMPTY)::join)).hasMessageContaining("waypost-queue-kafka");

        assertThat(hub.problems()).containsExactly("External queues have no provider.");
        assertThat(Sites.ask(hub, QueueNames.LIST, Map.of()).groups("queues")).isEmpty();
    }
}
