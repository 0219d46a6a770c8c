package io.waypost.benchmarks;

import io.waypost.cli.internal.load.LoadClient;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/** A client on another server than the publisher's. Neither system says when a subscription has got there, so it waits. */
record FarSubscriber(LoadClient client) implements LoadClient {

    private static final Duration SPREADING = Duration.ofSeconds(1);

    @Override
    public void subscribe(List<String> topics, Consumer<ByteBuffer> bodies) {
        client.subscribe(topics, bodies);
        LockSupport.parkNanos(SPREADING.toNanos());
    }

    @Override
    public String separator() {
        return client.separator();
    }

    @Override
    public void publish(String topic, byte[] body) {
        client.publish(topic, body);
    }

    @Override
    public void echo(String name) {
        client.echo(name);
    }

    @Override
    public Function<byte[], Asked<?>> requester(String name) {
        return client.requester(name);
    }

    @Override
    public void close() {
        client.close();
    }
}
