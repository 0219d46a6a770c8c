package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.hello.HelloGroup;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * When a client tries for its hub again.
 *
 * @param first the pause after the first failed round, which then doubles up to the longest
 * @param hello where an announcement cuts a pause short, if anywhere
 */
public record Redial(
        Duration first, Duration longest, @Nullable HelloGroup hello) {

    public static final Redial DEFAULT = new Redial(Duration.ofMillis(50), Duration.ofSeconds(3), HelloGroup.DEFAULT);

    public Redial {
        if (first.isNegative()
                || first.isZero()
                || longest.compareTo(first) < 0
                || longest.compareTo(Duration.ofDays(1)) > 0) {
            throw ErrorCode.INVALID.because(
                    "The first pause must be above zero, and the longest between that and a day.");
        }
    }

    /** Grows from nothing, and is spread so that a fleet does not come back in step. */
    Duration pause(int round) {
        long most = Math.min(longest.toNanos(), first.toNanos() * ((1L << Math.min(round, 16)) - 1));
        return Duration.ofNanos(most - ThreadLocalRandom.current().nextLong(most / 2 + 1));
    }
}
