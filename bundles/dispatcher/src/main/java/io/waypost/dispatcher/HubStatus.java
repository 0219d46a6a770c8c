package io.waypost.dispatcher;

import io.waypost.message.Message;
import org.osgi.annotation.versioning.ProviderType;

/** The hub's state for code in the container. Unlike the {@code status} action, it answers while auth is away. */
@ProviderType
public interface HubStatus {

    Message report();
}
