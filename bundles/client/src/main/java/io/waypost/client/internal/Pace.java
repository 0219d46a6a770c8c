package io.waypost.client.internal;

import java.time.Duration;

/**
 * How many messages a consumer asks to have in flight: a tenth of a second's work. So a quick listener never waits, and a
 * slow one keeps nothing from the others. For one thread at a time.
 */
final class Pace {

    private static final long WORK_NANOS = Duration.ofMillis(100).toNanos();
    private static final int MOST = 2048;
    private static final int SMOOTHING = 8;

    private final boolean fixed;
    private int window;
    private long usualNanos;

    /** Takes 0 to follow the listener. */
    Pace(int inFlight) {
        fixed = inFlight > 0;
        window = Math.max(1, inFlight);
    }

    int window() {
        return window;
    }

    void took(long nanos) {
        if (!fixed) {
            usualNanos = usualNanos == 0 ? nanos : usualNanos + (nanos - usualNanos) / SMOOTHING;
            window = (int) Math.max(1, Math.min(Math.min(MOST, window + 1), WORK_NANOS / Math.max(1, usualNanos)));
        }
    }
}
