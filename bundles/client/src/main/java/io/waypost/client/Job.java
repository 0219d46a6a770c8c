package io.waypost.client;

import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.queued.DeadLetter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A message that a consumer has on lease. Any thread may settle it, and only the first time counts. One that is not settled,
 * or whose acknowledgement is lost with a connection, comes again. {@link Hub#flush} waits until the hub has what was settled.
 */
@ProviderType
public interface Job {

    Message message();

    /** 1 the first time that its group gets it. */
    int attempt();

    default Sender sender() {
        return message().stamp().orElseThrow().sender();
    }

    /** When the message arrived at the hub. */
    default Instant time() {
        return message().stamp().orElseThrow().time();
    }

    default <T> T body(Serializer<T> serializer) {
        return serializer.read(message());
    }

    /** What it was published to, if a binding brought it. */
    Optional<String> topic();

    /** Why it was given up, if it is a dead letter. */
    Optional<DeadLetter> deadLetter();

    /** It is done. That counts even after the lease has ended, unless the connection has too. */
    void ack();

    /** It has failed, and comes again after the queue's back-off, or after too many failures is a dead letter. */
    void release(String reason);

    /** Like {@link #release(String)}, with this pause. */
    void release(String reason, Duration pause);

    /** It can never be done, and is a dead letter now. */
    void reject(String reason);

    /** It has not been tried, and comes again at once as the same attempt. */
    void putBack();

    /** Has the lease end so long from now. */
    void extend(Duration time);

    /** False once it is settled, or the client knows that the lease has ended. */
    boolean isLeased();
}
