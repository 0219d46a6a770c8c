package io.waypost.queued;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import java.time.Duration;

/** The flags, verbs and limits of the frames that put, consume and settle. */
public final class QueueFrames {

    /** A flag of PUT and CONSUME: the name is a mailbox's. */
    public static final int MAILBOX = 1;

    /** A flag of PUT: a delay, a time to live and a key follow the name. */
    public static final int OPTIONS = 2;

    /** A flag of PUT: several messages follow, each with its length. */
    public static final int BATCH = 4;

    /** A flag of PUT: entries follow, with the senders and times that they had. */
    public static final int ENTRIES = 8;

    /** A flag of PUT and FORWARD, which a hub sets as it passes one on: the queue must not be made by it. */
    public static final int EXISTING = 16;

    /** A flag of CONSUME: one consumer at a time, and a retry holds up what is behind it. */
    public static final int ORDERED = 2;

    public static final int FLOW = 0;
    public static final int ACK = 1;
    public static final int RELEASE = 2;
    public static final int REJECT = 3;
    public static final int EXTEND = 4;
    public static final int PUT_BACK = 5;

    /** The pause of a RELEASE that leaves it to the queue. */
    public static final long BACK_OFF = -1;

    public static final int MOST_IN_A_BATCH = 10_000;
    public static final int LONGEST_KEY = 512;
    public static final int LONGEST_PATTERN = 1024;

    /** How far a producer's sequence may run ahead of its oldest put that is unanswered. */
    public static final int MOST_UNANSWERED = 65_536;

    /** The most leases that one consumer holds. */
    public static final int MOST_IN_FLIGHT = 65_536;

    /** A hundred years: the longest delay, lease or time to live. */
    public static final long LONGEST_MILLIS = 36_500L * 86_400_000;

    private static final int LONGEST_REASON = 1000;

    private QueueFrames() {}

    public static void checkBatch(int messages) {
        if (messages > MOST_IN_A_BATCH) {
            throw ErrorCode.LIMIT.because("A batch may have %d messages.".formatted(MOST_IN_A_BATCH));
        }
    }

    /** Cuts a consumer's reason to what is kept of it. */
    public static String shortened(String reason) {
        // The round trip replaces half a surrogate pair, which the cut may leave.
        return new String(
                reason.substring(0, Math.min(reason.length(), LONGEST_REASON)).getBytes(UTF_8), UTF_8);
    }

    /** Rounds up, and fails for a time that is negative or absurd. */
    public static long millisOf(Duration time) {
        if (time.isNegative() || time.compareTo(Duration.ofMillis(LONGEST_MILLIS)) > 0) {
            throw ErrorCode.INVALID.because(
                    "A time must be from zero to a hundred years, and %s is not.".formatted(time));
        }
        return time.plusNanos(999_999).toMillis();
    }
}
