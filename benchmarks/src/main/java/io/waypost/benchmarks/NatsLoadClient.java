package io.waypost.benchmarks;

import io.nats.client.Connection;
import io.nats.client.Dispatcher;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.waypost.cli.internal.load.LoadClient;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;

/** Loads NATS through its Java client, with that client's default options. */
record NatsLoadClient(Connection connection) implements LoadClient {

    static NatsLoadClient connect(Options options) {
        try {
            return new NatsLoadClient(Nats.connect(options));
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Cannot reach " + options.getServers(), e);
        }
    }

    @Override
    public String separator() {
        return ".";
    }

    @Override
    public void publish(String topic, byte[] body) {
        connection.publish(topic, body);
    }

    @Override
    public void subscribe(List<String> topics, Consumer<ByteBuffer> bodies) {
        Dispatcher dispatcher =
                connection.createDispatcher(message -> bodies.accept(ByteBuffer.wrap(message.getData())));
        topics.forEach(dispatcher::subscribe);
        awaitServer();
    }

    @Override
    public void echo(String name) {
        connection
                .createDispatcher(message -> connection.publish(message.getReplyTo(), message.getData()))
                .subscribe(name);
        awaitServer();
    }

    @Override
    public Function<byte[], Asked<?>> requester(String name) {
        return body -> new Asked<>(connection.request(name, body), answer -> ByteBuffer.wrap(answer.getData()));
    }

    private void awaitServer() {
        try {
            connection.flush(Duration.ofMinutes(1));
        } catch (TimeoutException | InterruptedException e) {
            throw new IllegalStateException("NATS did not take the subscriptions.", e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
