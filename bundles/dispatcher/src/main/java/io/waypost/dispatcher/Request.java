package io.waypost.dispatcher;

import io.waypost.WaypostException;
import io.waypost.dispatcher.hubs.Shipment;
import io.waypost.dispatcher.hubs.Shipper;
import io.waypost.message.MessageLimits;
import io.waypost.peer.Located;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The request that a {@link FrameHandler} is handling. It is valid during that call, on that thread. */
@ProviderType
public interface Request extends Answerable {

    Session session();

    MessageLimits messageLimits();

    int maxTopicBytes();

    /**
     * Queues a delivery that is stamped with this request's sender, who is slowed if the receiver is behind.
     *
     * @param subscriptions the first {@code count} are the ids that the receiver knows the delivery by
     * @param bytes from {@code from} to {@code to} holds the topic, as sized text, and then the message
     * @return false if the receiver has gone or is being shed
     */
    boolean deliver(Inbox receiver, int[] subscriptions, int count, byte[] bytes, int from, int to);

    /** Like {@link #deliver} for one subscription, with bytes of that receiver's own before the topic. */
    boolean deliverAfter(Inbox receiver, int subscription, byte[] preface, byte[] bytes, int from, int to);

    /** The hubs that the request has passed after its first. There are none unless it comes from another. */
    List<String> passed();

    /** This hub's name. */
    String hub();

    /** See {@link io.waypost.dispatcher.gateway.Interpreter#witnessOf}. */
    byte @Nullable [] witness();

    /**
     * Where a client, queue or mailbox is, unless that is this hub.
     *
     * @throws WaypostException if the request comes from another hub, and does not name this one
     */
    Optional<Located> elsewhere(String name);

    /** Sends the request on to another hub, whose answer is then this one's. The bytes are its fields after the id. */
    void forward(String hub, byte[] bytes, int from, int to);

    /** What takes this request to other hubs, in order with the sender's others. The sender is slowed if one is behind. */
    Shipment shipment(Shipper shipper);

    /** Whether this is off the I/O threads, so that {@link #callOut} may be used. */
    boolean isOffloaded();

    /**
     * Runs code that may block or fail. If it outlasts the handler time-out, the request is refused, the session goes on
     * with its next, and this call throws an {@link Error} that the handler must let pass, touching nothing on the way.
     *
     * @param what names the code in a refusal
     * @throws WaypostException if the code throws anything
     */
    <T extends @Nullable Object> T callOut(String what, Callable<T> call);
}
