package io.waypost.broker;

import io.waypost.dispatcher.Session;
import io.waypost.filter.Filter;
import io.waypost.topic.TopicPattern;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Says who is subscribed to what. Any thread may call it. */
@ProviderType
public interface Broker {

    /**
     * One subscription.
     *
     * @param filter {@link Filter#everything} if it has none; for a sequence, it matches what any step does
     */
    record Interest(Session client, TopicPattern pattern, Filter filter) {}

    /** Every subscription, grouped by client. */
    List<Interest> interests();

    /** The patterns that a client is subscribed to. */
    List<TopicPattern> topicsOf(Session client);

    /** The clients that would get a message on this topic, if it passed their filters. */
    List<Session> clientsOf(String topic);

    /** Has publications go to other hubs too. There is one crossing at a time, and null is none. */
    void cross(@Nullable Crossing crossing);
}
