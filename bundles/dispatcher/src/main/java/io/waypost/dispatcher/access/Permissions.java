package io.waypost.dispatcher.access;

import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import org.osgi.annotation.versioning.ConsumerType;

/** One principal's permissions at one time. Immutable, and called on I/O threads. */
@ConsumerType
public interface Permissions {

    /** How much of what a pattern matches is allowed. */
    enum Reach {
        NONE,
        /** Each name has to be checked. */
        SOME,
        ALL
    }

    /** Called for each message, so it neither allocates nor scans rules. */
    boolean allows(Operation operation, TopicName name);

    Reach reach(Operation operation, TopicPattern pattern);
}
