package io.waypost.client;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Another client, by name or by address. It need not be there: the hub looks for it each time. Any thread may call it.
 *
 * <p>What cannot be delivered fails with {@link ErrorCode#UNDELIVERABLE}, or with {@link ErrorCode#AMBIGUOUS} if several
 * clients of the name are listening, and the failure holds the {@link WaypostException#original original}.
 */
@ProviderType
public interface Peer {

    /**
     * Queues a message, and waits only while a slow receiver holds this client back. If it cannot be delivered, it comes
     * back to {@link Observer#undeliverable}, and the next {@link Hub#flush} throws.
     */
    void send(Message message);

    /** Like {@link #send}, and completes once the hub has queued the message for the peer. */
    CompletableFuture<Void> sendConfirmed(Message message);

    /** Asks, and waits for as long as the client's time-out. */
    CompletableFuture<Message> request(Message message);

    /**
     * Completes with the peer's reply, whose stamp says who gave it. It fails at once if the peer is absent, leaves or
     * {@linkplain ErrorCode#DECLINED declines}, and otherwise after the time-out.
     */
    CompletableFuture<Message> request(Message message, Duration timeout);

    /**
     * Links the two clients, and completes with the other's identity. Until either unlinks or goes, each may send to the
     * other's address whatever the rules say. Both are told through {@link Observer#linked}.
     */
    CompletableFuture<PeerInfo> link();

    /** Completes with whether there was a link. */
    CompletableFuture<Boolean> unlink();
}
