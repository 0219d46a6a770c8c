package io.waypost.dispatcher.gateway;

import io.waypost.WaypostException;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** The gateway's end of a {@link Visit}. Any thread may call it, even before the visit has been returned. No call may block. */
@ConsumerType
public interface Interpreter {

    /** The visit has frames to be taken. */
    void flush();

    void pauseReading(boolean paused);

    /** Ten times a second, until {@link Visit#release}. */
    void tick();

    /** The session is over. What was queued before can still be taken. It must do no more than take note. */
    void ended(WaypostException reason);

    /** The hub will wait no longer for that. */
    void close();

    /**
     * The witness of a request that has not been answered, or null. That is a key of the gateway's own in the hub's store. The
     * queues write it, with no value, together with the request's message, and keep nothing if it is there already. So a
     * message that is sent again after a crash is kept once. The gateway deletes it.
     */
    default byte @Nullable [] witnessOf(int request) {
        return null;
    }
}
