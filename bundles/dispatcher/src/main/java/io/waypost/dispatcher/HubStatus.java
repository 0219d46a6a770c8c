package io.waypost.dispatcher;

import io.waypost.message.Message;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** The hub's state for code in the container. Unlike the actions, it answers while auth is away, and nothing wraps it. */
@ProviderType
public interface HubStatus {

    /** What the {@code identify} action answers. */
    Message identity();

    /** Whether every installed part is running. */
    boolean isReady();

    /** Whether the hub's timers, which visit every connection, have run in the last 30 s. If not, only a restart helps. */
    boolean isAlive();

    /** What the {@code status} action answers. */
    Message report();

    default Message report(boolean withConnections) {
        return withConnections
                ? report().toBuilder().attribute("connections", connections()).build()
                : report();
    }

    /** What the {@code client-list} action lists. */
    List<Map<String, Object>> connections();
}
