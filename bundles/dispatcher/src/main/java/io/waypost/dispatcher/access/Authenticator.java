package io.waypost.dispatcher.access;

import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ConsumerType;

/** Says who a client is. Called off the I/O threads; slow work belongs behind the future, which fails to refuse. */
@ConsumerType
public interface Authenticator {

    CompletableFuture<Principal> byPassword(String user, String password, InetAddress source);

    /** TLS has established that the client owns a certificate with this common name. */
    CompletableFuture<Principal> byCertificate(String user);
}
