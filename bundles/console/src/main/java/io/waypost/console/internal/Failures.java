package io.waypost.console.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts error answers by their status, since the hub never hears of a request that the console refuses. Any thread may call it. */
final class Failures {
    static final String FIGURE = "httpErrors";

    private final Map<String, LongAdder> counts = Stream.of(ErrorCode.values())
            .map(code -> Integer.toString(statusOf(code)))
            .distinct()
            .collect(Collectors.toUnmodifiableMap(status -> status, status -> new LongAdder()));

    void count(ErrorCode code) {
        requireNonNull(counts.get(Integer.toString(statusOf(code)))).increment();
    }

    Map<String, Long> byStatus() {
        return counts.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, count -> count.getValue().sum()));
    }

    static int statusOf(ErrorCode code) {
        return switch (code) {
            case INVALID, PROTOCOL -> 400;
            case LOGIN_FAILED -> 401;
            case DENIED, UNVERIFIED -> 403;
            case NOT_FOUND, UNKNOWN_ACTION, UNDELIVERABLE -> 404;
            case AMBIGUOUS, DECLINED, CONFIGURATION -> 409;
            case LIMIT -> 413;
            case FAILED -> 500;

            case UNAVAILABLE, SHUTDOWN, CLOSED, DISCONNECTED, TOO_SLOW -> 503;
            case TIMEOUT -> 504;
            case FULL -> 507;
        };
    }
}
