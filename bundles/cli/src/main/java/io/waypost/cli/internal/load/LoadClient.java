package io.waypost.cli.internal.load;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** One connection to a system under load, through that system's own Java client. */
public interface LoadClient extends AutoCloseable {

    /** What the system puts between the levels of a topic. */
    String separator();

    /** The body is not used again. */
    void publish(String topic, byte[] body);

    /** Returns once the system has the subscriptions. The consumer is called on one thread at a time. */
    void subscribe(List<String> topics, Consumer<ByteBuffer> bodies);

    @Override
    void close();
}
