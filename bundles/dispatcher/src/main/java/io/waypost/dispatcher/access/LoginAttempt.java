package io.waypost.dispatcher.access;

import io.waypost.message.Message;
import java.net.InetAddress;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/** A client that wants to be let in, as one {@link LoginInterceptor} sees it. Any thread may call it. */
@ProviderType
public interface LoginAttempt {

    /** The name that the client asks for. */
    String name();

    Message attributes();

    /** Who it claims to be, or whom its certificate names; empty for an anonymous client. */
    Optional<String> user();

    Optional<String> password();

    InetAddress source();

    /** Asks the next in line, as an override would call {@code super}. */
    CompletableFuture<Principal> next();
}
