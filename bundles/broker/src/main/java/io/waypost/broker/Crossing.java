package io.waypost.broker;

import io.waypost.broker.trace.HubTrace;
import io.waypost.broker.trace.Probe;
import io.waypost.dispatcher.Request;
import io.waypost.topic.TopicName;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/** Takes publications to the other hubs that want them, and hears what this one wants. Any thread may call it. */
@ProviderType
public interface Crossing {

    /** Finding out who wants it is too much work for an I/O thread, and nothing has been done. */
    int OFFLOAD = -1;

    /**
     * Called for each publication of this hub's own clients, once nothing can refuse it.
     *
     * @param bytes from {@code from} to {@code to} holds the topic, as sized text, and then the message
     * @return how many hubs it is queued for, or {@link #OFFLOAD}
     */
    int send(Request request, TopicName topic, byte[] bytes, int from, int to);

    /** Hears of one subscription more, or with -1 of one less. It is called under a lock. */
    void wanted(Want want, int change);

    /** Says what would become of a publication on each other hub. Not for an I/O thread. */
    CompletableFuture<List<HubTrace>> trace(Probe probe);
}
