package io.waypost.queued;

import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.message.Stamp;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message in a queue.
 *
 * @param message with its stamp
 * @param topic what it was published to, or empty if it was put
 * @param due the milliseconds since 1970 before which no consumer gets it, or {@link #UNSET}
 * @param expires those from which no consumer gets it, or {@link #UNSET}
 */
public record Entry(
        Message message,
        String topic,
        long due,
        long expires,
        @Nullable DeadLetter deadLetter) {

    public static final long UNSET = 0;

    public static Entry of(Message stamped) {
        return new Entry(stamped, "", UNSET, UNSET, null);
    }

    /** A stored message keeps no receiver in its route. */
    public static Stamp stampOf(Sender sender, long millis) {
        return new Stamp(sender, Instant.ofEpochMilli(millis), List.of(sender.address(), sender.hub()));
    }

    public Stamp stamp() {
        return message.stamp().orElseThrow();
    }

    public boolean hasExpired(long now) {
        return expires != UNSET && expires <= now;
    }

    public Entry timed(long newDue, long newExpires) {
        return new Entry(message, topic, newDue, newExpires, deadLetter);
    }

    /** Marks it as dead, or with null as alive again. Neither has a delay or an expiry. */
    public Entry as(@Nullable DeadLetter fate) {
        return new Entry(message, topic, UNSET, UNSET, fate);
    }
}
