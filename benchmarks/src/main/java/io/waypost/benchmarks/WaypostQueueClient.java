package io.waypost.benchmarks;

import static java.util.Objects.requireNonNull;

import io.waypost.client.Hub;
import io.waypost.client.Mailbox;
import io.waypost.client.MessageQueue;
import io.waypost.client.Taking;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/** Loads one of the three faces of Waypost's queues, with the client's default options but for the number in flight. */
final class WaypostQueueClient implements QueueClient {

    enum Face {
        QUEUE,
        CALLS,
        MAILBOX
    }

    /** What is called through a queue. */
    public interface Sink {

        CompletableFuture<Void> accept(byte[] body);
    }

    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private final Hub hub;
    private final Face face;
    private final Map<String, Function<byte[], Future<?>>> producers = new HashMap<>();

    WaypostQueueClient(Hub hub, Face face) {
        this.hub = hub;
        this.face = face;
    }

    private static String nameOf(String queue) {
        return Trial.USER + "/" + queue;
    }

    @Override
    public void create(String queue) {
        if (face == Face.MAILBOX) {
            Mailbox mailbox = hub.mailbox(nameOf(queue));
            producers.put(queue, body -> mailbox.tell(Message.ofBody(body)));
            return;
        }
        MessageQueue named = hub.queue(nameOf(queue));
        named.create(QueueSettings.DEFAULTS, QueueNames.DEFAULT_GROUP);
        producers.put(
                queue, face == Face.CALLS ? named.proxy(Sink.class)::accept : body -> named.put(Message.ofBody(body)));
    }

    @Override
    public Future<?> put(String queue, byte[] body) {
        return requireNonNull(producers.get(queue)).apply(body);
    }

    @Override
    public AutoCloseable consume(String queue, int inFlight, Consumer<ByteBuffer> bodies) {
        if (face == Face.CALLS) {
            return hub.queue(nameOf(queue)).register(QueueNames.DEFAULT_GROUP, Sink.class, body -> {
                bodies.accept(ByteBuffer.wrap(body));
                return DONE;
            });
        }
        Taking taking = face == Face.MAILBOX ? hub.mailbox(nameOf(queue)).reader() : hub.queue(nameOf(queue));
        return taking.inFlight(inFlight)
                .consume(job -> bodies.accept(job.message().bodyBuffer()));
    }

    /** An empty mailbox goes by itself. */
    @Override
    public void delete(String queue) {
        if (face != Face.MAILBOX) {
            hub.action(QueueNames.DELETE)
                    .request(Message.of("queue", nameOf(queue)))
                    .join();
        }
    }

    @Override
    public void close() {
        hub.close();
    }
}
