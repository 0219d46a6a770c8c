package io.waypost.benchmarks;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.client.SendAcknowledgementHandler;
import org.apache.activemq.artemis.api.core.client.ServerLocator;

/** Loads Artemis through its core client, with durable messages that are confirmed asynchronously. */
final class ArtemisClient implements QueueClient {

    /** Without one, each durable send waits for its confirmation. */
    private static final int CONFIRMATION_WINDOW_BYTES = 32 << 20;

    private final ServerLocator locator;
    private final ClientSession session;
    private final ClientProducer producer;

    ArtemisClient(String url) throws Exception {
        locator = ActiveMQClient.createServerLocator(url).setConfirmationWindowSize(CONFIRMATION_WINDOW_BYTES);
        session = locator.createSessionFactory().createSession(true, true);
        producer = session.createProducer();
        session.start();
    }

    @Override
    public void create(String queue) throws ActiveMQException {
        session.createQueue(
                QueueConfiguration.of(queue).setRoutingType(RoutingType.ANYCAST).setDurable(true));
    }

    @Override
    public Future<?> put(String queue, byte[] body) throws ActiveMQException {
        CompletableFuture<Boolean> confirmed = new CompletableFuture<>();
        producer.send(
                SimpleString.of(queue),
                session.createMessage(true).writeBodyBufferBytes(body),
                new SendAcknowledgementHandler() {

                    @Override
                    public void sendAcknowledged(Message message) {
                        confirmed.complete(true);
                    }

                    @Override
                    public void sendFailed(Message message, Exception cause) {
                        confirmed.completeExceptionally(cause);
                    }
                });
        return confirmed;
    }

    /** Its window is in bytes, and stays at the default of 1 MiB. */
    @Override
    public AutoCloseable consume(String queue, int inFlight, Consumer<ByteBuffer> bodies) throws ActiveMQException {
        return session.createConsumer(queue).setMessageHandler(message -> {
            bodies.accept(message.getReadOnlyBodyBuffer().toByteBuffer());
            try {
                message.acknowledge();
            } catch (ActiveMQException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    @Override
    public void delete(String queue) throws ActiveMQException {
        session.deleteQueue(queue);
    }

    @Override
    public void close() throws ActiveMQException {
        try (locator) {
            session.close();
        }
    }
}
