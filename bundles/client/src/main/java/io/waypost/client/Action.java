package io.waypost.client;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/** A named action of the hub. */
@ProviderType
public interface Action {

    /** Completes with the answer, or fails with a {@link WaypostException}. */
    CompletableFuture<Message> request(Message request);
}
