package io.waypost.benchmarks;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.consumer.ShareConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Loads a topic of one partition with Kafka's own producer and share consumer, at their defaults, which include {@code acks=all}. */
final class KafkaOwnClient implements QueueClient {

    static final String SCHEME = "kafka://";

    private final String servers;
    private final Admin admin;
    private final Producer<byte[], byte[]> producer;

    KafkaOwnClient(String address) {
        servers = address.substring(SCHEME.length());
        admin = Admin.create(Map.of("bootstrap.servers", servers));
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", servers), new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public void create(String queue) throws Exception {
        admin.createTopics(List.of(new NewTopic(queue, 1, (short) 1))).all().get();
        AlterConfigOp fromStart =
                new AlterConfigOp(new ConfigEntry("share.auto.offset.reset", "earliest"), AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.GROUP, queue), List.of(fromStart)))
                .all()
                .get();
    }

    @Override
    public Future<?> put(String queue, byte[] body) {
        return producer.send(new ProducerRecord<>(queue, body));
    }

    /** Each poll acknowledges what the one before has returned. */
    @Override
    public AutoCloseable consume(String queue, int inFlight, Consumer<ByteBuffer> bodies) {
        AtomicBoolean open = new AtomicBoolean(true);
        Thread reader = Thread.ofPlatform().start(() -> {
            try (ShareConsumer<byte[], byte[]> consumer = new KafkaShareConsumer<>(
                    Map.of("bootstrap.servers", servers, "group.id", queue),
                    new ByteArrayDeserializer(),
                    new ByteArrayDeserializer())) {
                consumer.subscribe(List.of(queue));
                while (open.get()) {
                    consumer.poll(Duration.ofMillis(100))
                            .forEach(record -> bodies.accept(ByteBuffer.wrap(record.value())));
                }
            }
        });
        return () -> {
            open.set(false);
            reader.join();
        };
    }

    @Override
    public void delete(String queue) throws Exception {
        admin.deleteTopics(List.of(queue)).all().get();
    }

    @Override
    public void close() {
        producer.close();
        admin.close();
    }
}
