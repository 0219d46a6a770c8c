package io.waypost.broker;

import io.waypost.dispatcher.Verdict;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Sees each publication that the rules allow, before anyone gets it. Interceptors are asked by service ranking, highest
 * first, until one refuses; the publisher is told the reason and stays connected. Called off the I/O threads, in each
 * sender's order; if it throws or outlasts the handler time-out, that publication is refused.
 */
@ConsumerType
public interface PublishInterceptor {

    Verdict inspect(Publication publication);
}
