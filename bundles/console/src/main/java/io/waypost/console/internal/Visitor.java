package io.waypost.console.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.client.Observer;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.Sessions;
import io.waypost.dispatcher.access.Operation;
import io.waypost.message.Message;
import io.waypost.topic.TopicName;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Someone who has logged in over HTTP, and the client that acts as that user. Any thread may call it. */
final class Visitor implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(Visitor.class);

    final String user;
    final Hub hub;
    private final Sessions sessions;
    private final AtomicInteger requests = new AtomicInteger();
    private volatile long lastUsed = System.nanoTime();
    private volatile @Nullable String end;

    Visitor(String user, Hub hub, Sessions sessions) {
        this.user = user;
        this.hub = hub;
        this.sessions = sessions;
        hub.observe(this);
    }

    /** Its password has changed, it has been thrown out, or it has been closed here. */
    @Override
    public void closed(WaypostException cause) {
        end = cause.getMessage();
    }

    boolean isOpen() {
        return end == null;
    }

    void checkOpen() {
        String reason = end;
        if (reason != null) {
            throw ErrorCode.LOGIN_FAILED.because(reason);
        }
    }

    /** Takes note that a request begins, or with -1 that one has ended. */
    void use(int change) {
        lastUsed = System.nanoTime();
        requests.addAndGet(change);
    }

    Duration idle() {
        return requests.get() > 0 ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - lastUsed);
    }

    Message ask(String action, Message request) throws InterruptedException {
        return Call.await(hub.action(action).request(request));
    }

    private Session session() {
        return hub.address()
                .flatMap(address -> sessions.find(address).stream().findFirst())
                .orElseThrow(
                        () -> ErrorCode.UNAVAILABLE.because("The connection to the hub is being restored. Try again."));
    }

    boolean mayCall(String action) {
        return session().permissions().allows(Operation.CALL, TopicName.of(action));
    }

    void checkCall(String action) {
        if (!mayCall(action)) {
            throw Operation.CALL.denial(session().principal(), action);
        }
    }

    /** It may block. */
    void close(String explanation) {
        end = explanation;
        try {
            hub.close(explanation);
        } catch (WaypostException e) {
            LOG.debug("The client of an HTTP login closed with a failure.", e);
        }
    }
}
