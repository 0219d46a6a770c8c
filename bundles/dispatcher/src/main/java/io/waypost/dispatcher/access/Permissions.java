package io.waypost.dispatcher.access;

import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import java.util.Optional;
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

    /** Allows everything, or nothing. */
    static Permissions uniform(boolean allowed) {
        return new Permissions() {
            @Override
            public boolean allows(Operation operation, TopicName name) {
                return allowed;
            }

            @Override
            public Reach reach(Operation operation, TopicPattern pattern) {
                return allowed ? Reach.ALL : Reach.NONE;
            }
        };
    }

    /** Called for each message, so it neither allocates nor scans rules. */
    boolean allows(Operation operation, TopicName name);

    Reach reach(Operation operation, TopicPattern pattern);

    /** The rule that allows or denies it, in words. There is none if it is denied for want of one. Not for an I/O thread. */
    default Optional<String> ruleFor(Operation operation, TopicName name) {
        return Optional.empty();
    }
}
