package io.waypost.broker.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.FilterEngine;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The filter engine of the moment, if there is one, and the limit on what is given to it. Any thread may call it. */
final class Engines {

    /** For so long a missing engine may be starting or being updated, and a request may wait for it. */
    private static final long GRACE_NANOS = Duration.ofSeconds(3).toNanos();

    private volatile @Nullable Filtering current;
    private volatile long changed = System.nanoTime();
    private volatile int maxFilterBytes;

    @Nullable
    Filtering current() {
        return current;
    }

    /** Takes null for none. */
    void use(@Nullable FilterEngine engine) {
        changed = System.nanoTime();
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

    /** A client asks again each second, so a refusal that always waited would hold up all its other requests. */
    WaypostException absence() {
        return (System.nanoTime() - changed < GRACE_NANOS ? ErrorCode.UNAVAILABLE : ErrorCode.CONFIGURATION)
                .because("Filters need the feature waypost-siena-filters, which is not running on this hub. "
                        + "Install it with feature:install waypost-siena-filters.");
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
