package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.hello.HelloGroup;
import io.waypost.time.BackOff;
import java.time.Duration;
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

    Duration pause(int round) {
        return BackOff.pause(first, longest, round);
    }
}
