package io.waypost.dispatcher.hubs;

import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.Deferred;
import io.waypost.message.Message;
import io.waypost.transport.Address;
import io.waypost.wire.Identity;
import io.waypost.wire.Trust;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.osgi.annotation.versioning.ProviderType;

/** The dispatcher's side of the overlay. Any thread may call it. */
@ProviderType
public interface OtherHubs {

    /** This hub's, which the operator may change at any time. */
    String name();

    int maxMessageBytes();

    /** Shows the carrier who is present, and from then on each change. There is one carrier at a time. */
    void attach(Carrier carrier);

    void detach(Carrier carrier);

    /**
     * Blocks until the hub at that address has let this one in.
     *
     * @param hub the name that it must have, in any letter case
     * @param role what it may do here
     */
    HubLink dial(
            String hub,
            Address address,
            Identity.Login login,
            Trust trust,
            String role,
            Function<HubLink, HubLink.Listener> listener);

    /** Opens the envoy of a hub that has none. It calls nothing of the overlay's. */
    Envoy envoy(String hub, Channel channel);

    /** Counts bytes against the hub's memory budget, or if negative gives them back. */
    void charge(long bytes);

    /**
     * Sends another hub a request of this one's own, which its handler answers with {@link Deferred#reply}. The future
     * fails once no answer can come, and may complete on an I/O thread.
     */
    CompletableFuture<Message> ask(String hub, int type, ByteWriter payload);
}
