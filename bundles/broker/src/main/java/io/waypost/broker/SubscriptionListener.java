package io.waypost.broker;

import io.waypost.dispatcher.Session;
import io.waypost.topic.TopicPattern;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Hears of each subscription as it starts and ends, also when its client leaves. Called off the I/O threads, before the
 * client gets its answer. What it throws is logged.
 */
@ConsumerType
public interface SubscriptionListener {

    void subscribed(Session client, TopicPattern pattern);

    void unsubscribed(Session client, TopicPattern pattern);
}
