package io.waypost.client.internal;

import io.waypost.transport.Address;
import io.waypost.transport.Connection;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One way of reaching a hub. */
public interface Dialer {

    /** What a dialer needs of the client that it dials for. */
    record Call(
            ClientRuntime runtime,
            Function<Connection, Link> links,
            Duration timeout,
            @Nullable String previous) {}

    /** Blocks until the hub has said welcome. */
    Link dial(Call call);

    /** Whether a listener that has been announced could be the one that this dials. */
    default boolean mayReach(Address listener) {
        return false;
    }

    /** The same for all that dial one hub. */
    default String target() {
        return "";
    }

    default boolean usesDatagrams() {
        return false;
    }
}
