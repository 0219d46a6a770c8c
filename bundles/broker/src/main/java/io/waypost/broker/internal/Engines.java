package io.waypost.broker.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.FilterEngine;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The filter engine of the moment, if there is one, and the limit on what is given to it. Any thread may call it. */
final class Engines {

    /** For so long after the broker's start the first engine may be starting too, and a request may wait for it. */
    private static final long GRACE_NANOS = Duration.ofSeconds(3).toNanos();

    /** Clients that want an engine ask each second, so this long after a refusal none is left. */
    private static final long WANTED_NANOS = Duration.ofSeconds(5).toNanos();

    private static final String ABSENT =
            "Filters need the feature waypost-siena-filters, which is not running on this hub. "
                    + "Use feature:install waypost-siena-filters, or bundle:start io.waypost.siena if it was stopped.";

    private volatile @Nullable Filtering current;
    private volatile long graceEnd = System.nanoTime() + GRACE_NANOS;
    private volatile long wantedUntil = System.nanoTime();
    private volatile int maxFilterBytes;

    @Nullable
    Filtering current() {
        return current;
    }

    /** Takes null for none. */
    void use(@Nullable FilterEngine engine) {
        graceEnd = System.nanoTime();
        current = engine == null ? null : new Filtering(engine);
    }

    /** Whether a subscription with that condition can work. */
    @SuppressWarnings("ReferenceEquality")
    boolean serves(@Nullable Condition condition) {
        return condition == null || condition.owner() == current;
    }

    Filtering require() {
        Filtering filtering = current;
        if (filtering == null) {
            throw absence();
        }
        return filtering;
    }

    /** A refusal that waited would hold up all of its client's other requests. */
    WaypostException absence() {
        long now = System.nanoTime();
        wantedUntil = now + WANTED_NANOS;
        return (now - graceEnd < 0 || current != null ? ErrorCode.UNAVAILABLE : ErrorCode.CONFIGURATION)
                .because(ABSENT);
    }

    Optional<String> problem() {
        boolean wanted = current == null && System.nanoTime() - wantedUntil < 0;
        return wanted ? Optional.of("Subscriptions are being refused. " + ABSENT) : Optional.empty();
    }

    void setMaxFilterBytes(int bytes) {
        maxFilterBytes = bytes;
    }

    void checkLength(int bytes) {
        if (bytes > maxFilterBytes) {
            throw ErrorCode.LIMIT.because(
                    "A filter of %d bytes is over the limit of %d (maxFilterBytes).".formatted(bytes, maxFilterBytes));
        }
    }
}
