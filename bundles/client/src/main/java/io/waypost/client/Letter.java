package io.waypost.client;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** A message that was addressed to this client. Any thread may answer it, at any time until the sender's time-out. */
@ProviderType
public interface Letter {

    Message message();

    default Sender sender() {
        return message().stamp().orElseThrow().sender();
    }

    /** The way that it came: the sender's address, each hub, and this client's address. */
    default List<String> route() {
        return message().stamp().orElseThrow().route();
    }

    /** Whether the sender is waiting for {@link #reply} or {@link #decline}. */
    boolean isRequest();

    /**
     * Answers a request, which needs no permission. Only the first answer counts.
     *
     * @throws WaypostException if this is not a request
     */
    void reply(Message answer);

    /** Makes a request fail with this reason. */
    void decline(String reason);
}
