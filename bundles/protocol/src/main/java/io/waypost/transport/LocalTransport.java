package io.waypost.transport;

import java.util.function.Function;
import org.osgi.annotation.versioning.ProviderType;

/** Connects code in the hub's own container to it, with no socket and no handshake. */
@ProviderType
public interface LocalTransport {

    /** Opens a session for the user {@code bundle:<symbolicName>}. The first frame that arrives is WELCOME or DONE. */
    <E extends Endpoint> E connect(String symbolicName, Function<Connection, E> endpoint);
}
