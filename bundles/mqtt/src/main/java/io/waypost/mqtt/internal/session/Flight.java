package io.waypost.mqtt.internal.session;

import io.waypost.message.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message that a session has been sent from no queue, and has not acknowledged.
 *
 * @param message null unless it may have to be sent again
 * @param released whether the client has been sent its PUBREL
 */
public record Flight(int qos, String topic, @Nullable Message message, List<Subscription> matches, boolean released) {

    public static final Flight RELEASED = new Flight(2, "", null, List.of(), true);

    public int size() {
        return message == null ? 0 : topic.length() + message.size();
    }
}
