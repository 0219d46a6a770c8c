package io.waypost.dispatcher.internal.session;

import io.waypost.message.MessageLimits;
import io.waypost.time.Ticker;

/** The settings that sessions consult, in plain fields. */
public record Limits(
        String hubName,
        MessageLimits message,
        int maxTopicBytes,
        int maxConnections,
        int maxPendingLogins,
        int maxPendingRequests,
        int maxLinks,
        int identifySeconds,
        int heartbeatSeconds,
        int stallSeconds,
        int serviceWaitSeconds,
        int handlerSeconds) {

    /** Room for a frame's other fields, and for a topic that is over its own limit and gets a refusal. */
    private static final int FRAME_OVERHEAD = 64 * 1024;

    int longestFrame() {
        return message.bytes() + FRAME_OVERHEAD;
    }

    static int ticks(int seconds) {
        return seconds * Ticker.TICKS_A_SECOND;
    }
}
