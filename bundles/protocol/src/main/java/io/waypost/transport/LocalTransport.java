package io.waypost.transport;

import io.waypost.wire.Identity;
import java.net.InetSocketAddress;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Connects code in the hub's own container to it, with no socket and no handshake. */
@ProviderType
public interface LocalTransport {

    /** Where a client is that a bundle serves by a protocol of its own. */
    record Origin(String protocol, InetSocketAddress remote) {}

    /**
     * Who wants a session.
     *
     * @param origin if given, the identity has to log in; if not, the user is {@code bundle:<symbolicName>}
     */
    record Caller(
            String symbolicName,
            Identity identity,
            @Nullable Origin origin) {}

    /** Opens a session. The first frame that arrives is WELCOME or DONE. */
    <E extends Endpoint> E connect(Caller caller, Function<Connection, E> endpoint);
}
