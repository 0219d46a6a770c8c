package io.waypost.benchmarks;

import io.nats.client.Connection;
import io.nats.client.ConsumeOptions;
import io.nats.client.Dispatcher;
import io.nats.client.JetStream;
import io.nats.client.JetStreamApiException;
import io.nats.client.MessageConsumer;
import io.nats.client.Nats;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Loads JetStream's file store, with the defaults of a stream and of its client but for the number in flight. */
final class JetStreamClient implements QueueClient {

    private final Connection connection;
    private final JetStream streams;
    private final Dispatcher dispatcher;

    JetStreamClient(String url) throws IOException, InterruptedException {
        connection = Nats.connect(url);
        streams = connection.jetStream();
        dispatcher = connection.createDispatcher();
    }

    @Override
    public void create(String queue) throws IOException, JetStreamApiException {
        connection
                .jetStreamManagement()
                .addStream(StreamConfiguration.builder()
                        .name(queue)
                        .subjects(queue)
                        .storageType(StorageType.File)
                        .build());
    }

    @Override
    public Future<?> put(String queue, byte[] body) {
        return streams.publishAsync(queue, body);
    }

    @Override
    public AutoCloseable consume(String queue, int inFlight, Consumer<ByteBuffer> bodies)
            throws IOException, JetStreamApiException {
        MessageConsumer consumer = connection
                .getStreamContext(queue)
                .createOrUpdateConsumer(ConsumerConfiguration.builder()
                        .durable("worker")
                        .ackPolicy(AckPolicy.Explicit)
                        .maxAckPending(inFlight)
                        .build())
                .consume(
                        ConsumeOptions.builder()
                                .batchSize(Math.max(inFlight, ConsumeOptions.DEFAULT_MESSAGE_COUNT))
                                .build(),
                        dispatcher,
                        message -> {
                            bodies.accept(ByteBuffer.wrap(message.getData()));
                            message.ack();
                        });
        return () -> {
            consumer.close();
            connection.flush(Duration.ofMinutes(1));
        };
    }

    @Override
    public void delete(String queue) throws IOException, JetStreamApiException {
        connection.jetStreamManagement().deleteStream(queue);
    }

    @Override
    public void close() throws InterruptedException {
        connection.close();
    }
}
