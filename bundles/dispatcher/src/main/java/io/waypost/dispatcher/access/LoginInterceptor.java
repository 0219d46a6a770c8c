package io.waypost.dispatcher.access;

import io.waypost.WaypostException;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Wraps authentication. Interceptors stand in line by service ranking, highest first, ahead of the hub's own check. One
 * may refuse, let a client in by {@link Principal#issued}, or pass the attempt on and look at the outcome. A bundle's own
 * client does not log in, and is not shown.
 *
 * <p>Called off the I/O threads, so it may block. To refuse, throw or fail with a {@link WaypostException}, which the
 * client is shown. Any other failure, or outlasting the handler time-out, refuses that login too.
 */
@ConsumerType
public interface LoginInterceptor {

    CompletableFuture<Principal> intercept(LoginAttempt attempt) throws Exception;
}
