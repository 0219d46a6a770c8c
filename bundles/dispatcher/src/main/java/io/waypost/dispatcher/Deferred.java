package io.waypost.dispatcher;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A request that its handler answers later, once, from any thread. Until then it holds its client's credit and room in the
 * budget, and the client's next PING waits for it. The answer leaves with the next {@link Outlet#flush}.
 */
@ProviderType
public interface Deferred {

    Outlet outlet();

    void confirm(int count);

    /** Answers another hub that has used {@code OtherHubs.ask}. */
    void reply(Message answer);

    void refuse(WaypostException reason);
}
