package io.waypost.client.internal;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import io.waypost.time.LogThrottle;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports what went wrong with messages that asked for no confirmation: to observers, the log and the next flush. */
final class SendFailures {

    private static final Logger LOG = LoggerFactory.getLogger(SendFailures.class);

    private final Observers observers;
    private final LogThrottle throttle = new LogThrottle(Duration.ofSeconds(5));
    private @Nullable WaypostException unreported;

    SendFailures(Observers observers) {
        this.observers = observers;
    }

    void failed(WaypostException cause) {
        note(cause);
        observers.tellUnlessFlooded(0, observer -> observer.sendFailed(cause));
    }

    void returned(String to, Message original, WaypostException cause) {
        note(cause);
        observers.tellUnlessFlooded(original.size(), observer -> observer.undeliverable(to, original, cause));
    }

    private synchronized void note(WaypostException cause) {
        if (unreported == null) {
            unreported = cause;
        }
        if (throttle.count() > 0) {
            LOG.warn("Sending failed. {}", cause.getMessage());
        }
    }

    /** Throws the first failure since the last call. */
    synchronized void throwUnreported() {
        WaypostException failure = unreported;
        unreported = null;
        if (failure != null) {
            throw failure.again();
        }
    }
}
