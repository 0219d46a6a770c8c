package io.waypost.dispatcher;

import io.waypost.dispatcher.access.Permissions;
import io.waypost.message.Message;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/** One request for an action, as one {@link ActionHandler} sees it. Any thread may call it. */
@ProviderType
public interface ActionCall {

    String action();

    Session caller();

    Message request();

    /** Asks the next handler in line, as an override would call {@code super}. It fails if there is none. */
    default CompletableFuture<Message> next() {
        return next(request());
    }

    /** Asks the next handler in line, with another request. */
    CompletableFuture<Message> next(Message request);

    /** Gives the future this much more than the handler time-out. */
    void allow(Duration more);

    int maxTopicBytes();

    /**
     * What another user may do now.
     *
     * @throws WaypostException if there is no such user
     */
    Permissions permissionsOf(String user);
}
