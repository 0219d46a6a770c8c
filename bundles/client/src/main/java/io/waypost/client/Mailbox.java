package io.waypost.client;

import io.waypost.message.Message;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A mailbox on the hub. {@code NAME} and {@code NAME/...} belong to the user NAME, who alone may read them, first in, first
 * out. Any thread may call it.
 */
@ProviderType
public interface Mailbox {

    String name();

    /** Completes as {@link MessageQueue#put} does, and fails if there is no such user. A mailbox takes no delay. */
    CompletableFuture<Boolean> tell(Message message, PutOption... options);

    /** Stores all or none. */
    CompletableFuture<Boolean> tellAll(List<Message> messages, PutOption... options);

    /** Removes the oldest entry. The hub lets go of it only once this client has it. */
    Optional<Mail> pop();

    Optional<Mail> peek();

    long size();

    default boolean isEmpty() {
        return size() == 0;
    }

    /** Every entry, oldest first. It removes none. */
    List<Mail> dump();

    /** For reading entries as they come, or settling each only after it has been acted on. It has no groups or filters. */
    Taking reader();
}
