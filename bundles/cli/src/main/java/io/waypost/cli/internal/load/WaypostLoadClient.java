package io.waypost.cli.internal.load;

import io.waypost.client.Hub;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** Loads a hub through the ordinary client API. */
public record WaypostLoadClient(Hub hub) implements LoadClient {

    @Override
    public String separator() {
        return "/";
    }

    @Override
    public void publish(String topic, byte[] body) {
        hub.publish(topic, body);
    }

    @Override
    public void subscribe(List<String> topics, Consumer<ByteBuffer> bodies) {
        hub.subscribe(topics, delivery -> bodies.accept(delivery.message().bodyBuffer()));
    }

    @Override
    public void close() {
        hub.close();
    }
}
