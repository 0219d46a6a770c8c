package io.waypost.benchmarks;

import java.nio.ByteBuffer;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** One connection to a system's durable queues, through that system's own Java client. */
interface QueueClient extends AutoCloseable {

    /** Makes a queue that keeps messages for one consumer, who has yet to come. */
    void create(String queue) throws Exception;

    /** Completes when the system confirms it. */
    Future<?> put(String queue, byte[] body) throws Exception;

    /** Acknowledges each message once it has been shown, until the result is closed. */
    AutoCloseable consume(String queue, int inFlight, Consumer<ByteBuffer> bodies) throws Exception;

    void delete(String queue) throws Exception;
}
