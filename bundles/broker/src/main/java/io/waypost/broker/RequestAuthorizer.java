package io.waypost.broker;

import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.Verdict;
import io.waypost.message.Message;
import io.waypost.topic.TopicPattern;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Judges each request that the hub's rules have allowed. A refusal disconnects the client with the reason, and it does
 * not reconnect. Called off the I/O threads, in each client's order; if it throws or outlasts the handler time-out, that
 * request is refused and the client stays.
 */
@ConsumerType
public interface RequestAuthorizer {

    /** What a client asks for. */
    sealed interface BrokerRequest {}

    /** The message's body is as the hub sees it, after any {@link BodySerializer}. */
    record Publish(String topic, Message message) implements BrokerRequest {}

    record Subscribe(List<TopicPattern> patterns) implements BrokerRequest {}

    record Unsubscribe(List<TopicPattern> patterns) implements BrokerRequest {}

    Verdict authorize(Session client, BrokerRequest request);
}
