package io.waypost.dispatcher;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Answers named actions, for clients that a rule allows to call them. Several handlers of one action stand in line by
 * service ranking, highest first and the built-in one last, and each may pass the call on with {@link ActionCall#next}.
 *
 * <p>Called off the I/O threads, in each session's order, so it may block. The session's later requests wait for the call
 * but not for the future. If it throws, fails or outlasts the handler time-out, that request is refused and nothing else
 * happens. The client is shown a {@link WaypostException}; any other failure goes only to the log.
 */
@ConsumerType
public interface ActionHandler {

    /** The service ranking of Waypost's own handlers, which puts them behind one that has none. */
    int BUILT_IN_RANKING = -1000;

    /** Asked once, when the service is registered. */
    Set<String> actions();

    CompletableFuture<Message> handle(ActionCall call) throws Exception;
}
