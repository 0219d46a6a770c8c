package io.waypost.queue.internal.engine;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A message that one group has been given and has not settled: it is leased, pausing after a failure, or ready again. */
final class Held {

    static final Comparator<Held> BY_DEADLINE =
            Comparator.<Held>comparingLong(held -> held.deadline).thenComparingLong(held -> held.offset);

    final long offset;
    int attempts;

    /** The attempts that count towards a dead letter. One that the consumer never began does not. */
    int failures;

    /** Null until it has been leased since the hub started. */
    @Nullable
    Page page;

    int size;

    @Nullable
    Taker taker;

    /** Its number among its taker's deliveries. */
    long number;

    /** The tick when its lease or its pause ends. */
    long deadline;

    boolean pausing;

    /** Whether the store has a record of it. A first attempt needs none. */
    boolean recorded;

    Held(long offset, int attempts) {
        this.offset = offset;
        this.attempts = attempts;
    }

    boolean isReady() {
        return taker == null && !pausing;
    }
}
