package io.waypost.cli.internal.load;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/** One connection to a system under load, through that system's own Java client. */
public interface LoadClient extends AutoCloseable {

    /** What the system puts between the levels of a topic. */
    String separator();

    /** The body is not used again. */
    void publish(String topic, byte[] body);

    /** Returns once the system has the subscriptions. The consumer is called on one thread at a time. */
    void subscribe(List<String> topics, Consumer<ByteBuffer> bodies);

    /** Answers each request to this client's own name with its body, from the time that this returns. */
    void echo(String name);

    /** Returns what sends a request to that name, and gives the answer's body. */
    Function<byte[], Future<ByteBuffer>> requester(String name);

    @Override
    void close();
}
