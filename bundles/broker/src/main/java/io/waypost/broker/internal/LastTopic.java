package io.waypost.broker.internal;

import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.topic.TopicName;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The topic that a client was last allowed to publish to, which most publish to again. For one thread at a time. */
final class LastTopic {

    private final ByteWriter name = new ByteWriter(0);
    private final TopicName topic;
    private @Nullable Permissions allowedUnder;

    /** That name is pointed at a copy of each new topic, and so never holds on to a frame. */
    LastTopic(TopicName topic) {
        this.topic = topic;
    }

    /** Makes those bytes the topic, and fails unless the client may publish to it. */
    @SuppressWarnings("ReferenceEquality") // A change of rules replaces the object.
    void checkAllowed(Session sender, byte[] bytes, int from, int to) {
        Permissions permissions = sender.permissions();
        if (allowedUnder == permissions && Arrays.equals(name.array(), 0, name.size(), bytes, from, to)) {
            return;
        }
        allowedUnder = null;
        topic.pointAt(name.clear().write(bytes, from, to).array(), 0, to - from);
        if (topic.isReserved()) {
            throw Publishing.reserved(topic.toString());
        }
        if (!permissions.allows(Operation.PUBLISH, topic)) {
            throw Operation.PUBLISH.denial(sender.principal(), topic.toString());
        }
        allowedUnder = permissions;
    }
}
