package io.waypost.dispatcher.internal.session;

import io.waypost.message.MessageLimits;
import io.waypost.time.Ticker;
import io.waypost.wire.Frames;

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

    int longestFrame() {
        return message.bytes() + Frames.BEYOND_MESSAGE;
    }

    static int ticks(int seconds) {
        return seconds * Ticker.TICKS_A_SECOND;
    }
}
