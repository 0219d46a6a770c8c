package io.waypost.kafka.internal;

import io.waypost.queue.Name;
import io.waypost.queued.QueueSettings;
import java.util.Map;

/**
 * What the hubs have agreed about a queue.
 *
 * @param owned whether a hub has made its topic, and so may delete records from it
 */
record Declared(Name name, String creator, QueueSettings settings, boolean owned, Map<String, Declared.Group> groups) {

    /** How a group is read, which its first consumer decides. */
    enum Reading {
        UNDECIDED,
        SHARED,
        ORDERED
    }

    /** One of its groups. */
    record Group(String creator, Reading reading) {}
}
