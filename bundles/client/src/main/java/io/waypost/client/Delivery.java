package io.waypost.client;

import io.waypost.message.Envelope;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import java.time.Instant;
import java.util.List;

/**
 * A message as a listener gets it.
 *
 * @param subscriptions those of this listener that matched
 */
public record Delivery(String topic, Message message, List<Subscription> subscriptions) {

    public Sender sender() {
        return message.stamp().orElseThrow().sender();
    }

    /** When the message arrived at the hub. */
    public Instant time() {
        return message.stamp().orElseThrow().time();
    }

    /** Whether the hub had kept it from earlier. See {@link Subscription#recall}. */
    public boolean isRetained() {
        return (message.flags() & Envelope.RECALLED) != 0;
    }

    public <T> T body(Serializer<T> serializer) {
        return serializer.read(message);
    }
}
