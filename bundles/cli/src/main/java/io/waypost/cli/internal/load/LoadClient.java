package io.waypost.cli.internal.load;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/** One connection to a system under load, through that system's own Java client. */
public interface LoadClient extends AutoCloseable {

    /** A request under way: the client library's own future, and how to get at the body of its answer. */
    record Asked<T>(Future<T> answer, Function<T, ByteBuffer> body) {}

    /** What the system puts between the levels of a topic. */
    String separator();

    /** The body is not used again. */
    void publish(String topic, byte[] body);

    /** Returns once the system has the subscriptions. The consumer is called on one thread at a time. */
    void subscribe(List<String> topics, Consumer<ByteBuffer> bodies);

    /** Answers each request to this client's own name with its body, from the time that this returns. */
    void echo(String name);

    /** Returns what sends a request to that name. */
    Function<byte[], Asked<?>> requester(String name);

    @Override
    void close();
}
