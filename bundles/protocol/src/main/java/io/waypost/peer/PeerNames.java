package io.waypost.peer;

import io.waypost.ErrorCode;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import io.waypost.topic.TopicName;

/** Tells names from addresses. */
public final class PeerNames {

    /** Every address and all that is {@link Located} start with this. No client's name does, so none can pass for those. */
    public static final String ADDRESS_MARK = "@";

    private static final int LONGEST_NAME = 200;

    /** A name that the hub has put under its user's is longer than any that a client chooses. */
    private static final int LONGEST_TARGET = 1000;

    private PeerNames() {}

    public static boolean isAddress(String target) {
        return target.startsWith(ADDRESS_MARK);
    }

    /** Checks the name that a client chooses for itself. */
    public static void checkName(String name) {
        Utf8.encode(name);
        if (name.isBlank() || name.length() > LONGEST_NAME) {
            throw ErrorCode.INVALID.because("A client's name must have 1 to %d characters.".formatted(LONGEST_NAME));
        }
        if (isAddress(name)) {
            throw ErrorCode.INVALID.because("%s cannot be a client's name, since only addresses start with @."
                    .formatted(Printable.quote(name)));
        }
    }

    /** Checks a name or address that is to be sent to. */
    public static String checkTarget(String target) {
        if (target.isBlank() || target.length() > LONGEST_TARGET) {
            throw ErrorCode.INVALID.because(
                    "A peer's name or address must have 1 to %d characters.".formatted(LONGEST_TARGET));
        }
        return target;
    }

    /** A name as rules see it: as a topic, in which what no topic can hold is matched only by a wildcard. */
    public static TopicName asTopic(String name) {
        return TopicName.of(name.replace('+', '\uFFFD').replace('#', '\uFFFD').replace('\0', '\uFFFD'));
    }
}
