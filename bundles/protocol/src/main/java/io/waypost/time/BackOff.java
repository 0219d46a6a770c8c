package io.waypost.time;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The pauses between tries at something that is away. */
public final class BackOff {

    private BackOff() {}

    /** Grows from nothing in round 0, by doubling, and is spread so that a fleet does not come back in step. */
    public static Duration pause(Duration first, Duration longest, int round) {
        long most = Math.min(longest.toNanos(), first.toNanos() * ((1L << Math.min(round, 16)) - 1));
        return Duration.ofNanos(most - ThreadLocalRandom.current().nextLong(most / 2 + 1));
    }
}
