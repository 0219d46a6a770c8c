package io.waypost.kafka.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.config.Settings;
import io.waypost.text.Printable;
import io.waypost.time.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.consumer.ShareConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Makes Kafka's clients from the operator's properties, and puts their failures into words. Any thread may call it. */
final class Cluster {

    /** Room for the hub's largest message at its default limit, with its attributes twice. */
    static final int LARGEST_RECORD = 34 << 20;

    static final String CLOSING = "The hub is letting go of Kafka.";

    private static final int FETCH_BYTES = 4 << 20;
    private static final Pattern CONTAINERS_KEY = Pattern.compile("(service|felix|component|osgi|org|:org)\\..*");

    /** What a confirmation and a lease mean rests on these. */
    private static final Map<String, Object> PRODUCING = Map.of("acks", "all", "enable.idempotence", "true");

    private static final Set<String> OWN = Set.of(
            "group.id",
            "group.protocol",
            "group.instance.id",
            "transactional.id",
            "enable.auto.commit",
            "auto.offset.reset",
            "isolation.level",
            "max.poll.records",
            "share.acknowledgement.mode",
            "share.acquire.mode",
            "session.timeout.ms",
            "heartbeat.interval.ms",
            "interceptor.classes",
            "partition.assignment.strategy",
            "group.remote.assignor");

    final KafkaConfig config;
    final TopicNames names;
    final Duration timeout;

    private final Map<String, Object> given = new HashMap<>();
    private final Semaphore readers;
    private final ThreadFactory readerThreads = Threads.named("kafka-reader");

    Cluster(KafkaConfig config, Map<String, Object> properties) {
        this.config = config;
        this.names = new TopicNames(config.topicPrefix());
        this.timeout = Duration.ofSeconds(config.timeoutSeconds());
        this.readers = new Semaphore(config.maxReaders());
        properties.forEach((key, value) -> {
            if (key.contains(".") && !CONTAINERS_KEY.matcher(key).matches()) {
                String text = Settings.text(value);
                if (OWN.contains(key) || !PRODUCING.getOrDefault(key, text).equals(text)) {
                    throw ErrorCode.CONFIGURATION.because("%s is for the hub to set. Remove it.".formatted(key));
                }
                given.put(Settings.text(key).replace("\uFEFF", ""), text);
            }
        });
        if (!given.containsKey("bootstrap.servers")) {
            throw ErrorCode.CONFIGURATION.because("bootstrap.servers must name Kafka's brokers.");
        }
    }

    /** Kafka loads its plug-ins and login modules through the thread's class loader. */
    private <T> T make(Map<String, ?> usual, Map<String, ?> fixed, Function<Map<String, Object>, T> maker) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "request.timeout.ms",
                (int) timeout.toMillis() / 2,
                "default.api.timeout.ms",
                (int) timeout.toMillis(),
                "enable.metrics.push",
                false,
                "metric.reporters",
                ""));
        properties.putAll(usual);
        properties.putAll(given);
        properties.putAll(fixed);
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(Cluster.class.getClassLoader());
        try {
            return maker.apply(properties);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    Admin newAdmin() {
        return make(Map.of(), Map.of(), Admin::create);
    }

    /** It waits for no batch to fill, since the next one grows while the last is under way. */
    Producer<byte[], byte[]> newProducer() {
        return make(
                Map.of(
                        "linger.ms",
                        0,
                        "max.in.flight.requests.per.connection",
                        1,
                        "batch.size",
                        256 * 1024,
                        "max.request.size",
                        LARGEST_RECORD,
                        "buffer.memory",
                        LARGEST_RECORD,
                        "max.block.ms",
                        timeout.toMillis(),
                        "delivery.timeout.ms",
                        (int) timeout.toMillis()),
                PRODUCING,
                properties -> new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    /** With an empty group it is in none. */
    Consumer<byte[], byte[]> newConsumer(String group) {
        Map<String, Object> fixed = new HashMap<>(Map.of(
                "enable.auto.commit",
                false,
                "auto.offset.reset",
                "earliest",
                "allow.auto.create.topics",
                false,
                "isolation.level",
                "read_committed"));
        if (!group.isEmpty()) {
            fixed.putAll(Map.of("group.id", group, "group.protocol", "consumer"));
        }
        return make(
                Map.of("fetch.max.wait.ms", group.isEmpty() ? 100 : 500),
                fixed,
                properties ->
                        new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    /** One that is not exact may get more, up to the end of a producer's batch, which spares the broker a state for each record. */
    ShareConsumer<byte[], byte[]> newShareConsumer(String group, int batch, boolean exact) {
        return make(
                Map.of("fetch.max.bytes", FETCH_BYTES),
                Map.of(
                        "group.id",
                        group,
                        "max.poll.records",
                        batch,
                        "share.acknowledgement.mode",
                        "explicit",
                        "share.acquire.mode",
                        exact ? "record_limit" : "batch_optimized",
                        "allow.auto.create.topics",
                        false),
                properties ->
                        new KafkaShareConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    /** Runs a consumer's whole life on a thread of its own. Returns false if there are too many. */
    boolean startReader(Runnable life) {
        if (!readers.tryAcquire()) {
            return false;
        }
        readerThreads
                .newThread(() -> {
                    try {
                        life.run();
                    } finally {
                        readers.release();
                    }
                })
                .start();
        return true;
    }

    int readerCount() {
        return config.maxReaders() - readers.availablePermits();
    }

    /** Waits until the readers have ended, or for so long. */
    void awaitReaders(Duration longest) {
        try {
            if (readers.tryAcquire(config.maxReaders(), longest.toMillis(), TimeUnit.MILLISECONDS)) {
                readers.release(config.maxReaders());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Throws what Kafka's client has failed with. Each of its futures has a time-out. */
    static <T extends @Nullable Object> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** The same, but empty if Kafka answers with one of those. */
    static <T extends @Nullable Object> Optional<T> awaitUnless(Future<T> answer, Class<?>... expected) {
        try {
            return Optional.ofNullable(await(answer));
        } catch (KafkaException e) {
            if (Stream.of(expected).noneMatch(type -> type.isInstance(e))) {
                throw e;
            }
            return Optional.empty();
        }
    }

    static WaypostException explain(Throwable failure) {
        String words = Printable.escape(WaypostException.describeRoot(failure));
        return switch (failure) {
            case WaypostException own -> own;
            case RetriableException passing ->
                ErrorCode.UNAVAILABLE.because("Kafka does not answer, or has too few brokers: " + words, passing);
            case InterruptException stop -> ErrorCode.UNAVAILABLE.because(CLOSING, stop);
            case RecordTooLargeException large ->
                ErrorCode.LIMIT.because("Kafka takes no record so large: " + words, large);
            default -> ErrorCode.FAILED.because("Kafka has refused: " + words, failure);
        };
    }
}
