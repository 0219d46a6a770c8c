package io.waypost.broker;

import io.waypost.dispatcher.Session;
import io.waypost.message.Message;

/**
 * A message that is about to be delivered to a topic's subscribers.
 *
 * @param message as the hub sees it, after any {@link BodySerializer}
 */
public record Publication(Session sender, String topic, Message message) {

    /** The bytes that the hub's size limit counts. */
    public int size() {
        return message.size();
    }
}
