package io.waypost.broker;

import io.waypost.dispatcher.Session;
import io.waypost.topic.TopicPattern;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** Says who is subscribed to what. Any thread may call it. */
@ProviderType
public interface Broker {

    /** One pattern that one client listens to. */
    record Interest(Session client, TopicPattern pattern) {}

    /** Every subscription, grouped by client. */
    List<Interest> interests();

    /** The patterns that a client is subscribed to. */
    List<TopicPattern> topicsOf(Session client);

    /** The clients that would get a message on this topic. */
    List<Session> clientsOf(String topic);
}
