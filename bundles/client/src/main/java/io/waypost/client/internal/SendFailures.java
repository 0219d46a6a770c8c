package io.waypost.client.internal;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports what went wrong with messages that asked for no confirmation: to observers, the log and the next flush. */
final class SendFailures {

    private static final Logger LOG = LoggerFactory.getLogger(SendFailures.class);
    private static final long LOG_PAUSE_NANOS = Duration.ofSeconds(5).toNanos();

    private final Observers observers;
    private @Nullable WaypostException unreported;
    private long lastLog = System.nanoTime() - LOG_PAUSE_NANOS;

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
        if (System.nanoTime() - lastLog >= LOG_PAUSE_NANOS) {
            lastLog = System.nanoTime();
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
