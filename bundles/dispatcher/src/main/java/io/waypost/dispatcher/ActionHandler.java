package io.waypost.dispatcher;

import io.waypost.message.Message;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Answers a named action, for clients that a rule allows to call it. Called off the I/O threads, in each session's order.
 * If it throws or outlasts the handler time-out, that request is refused.
 */
@ConsumerType
public interface ActionHandler {

    String action();

    Message handle(Session caller, Message request);
}
