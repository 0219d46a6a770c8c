package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.datagram.DatagramConnection;
import io.waypost.message.Sender;
import io.waypost.text.Printable;
import io.waypost.time.LogThrottle;
import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One session's counters and last error. Any thread may call it. */
final class Tally {

    private static final Logger LOG = LoggerFactory.getLogger(Tally.class);

    /** Sent and received are as the hub sees them. */
    enum Count {
        SENT("messagesSent"),
        BYTES_SENT("bytesSent"),
        SENT_DROPPED("sentDropped"),
        SENT_CORRUPTED("sentCorrupted"),
        RECEIVED("messagesReceived"),
        BYTES_RECEIVED("bytesReceived"),
        RECEIVED_DROPPED("receivedDropped"),
        RECEIVED_CORRUPTED("receivedCorrupted"),
        UNFORWARDABLE("unforwardable");

        private static final List<Count> LOST =
                List.of(SENT_DROPPED, SENT_CORRUPTED, RECEIVED_DROPPED, RECEIVED_CORRUPTED, UNFORWARDABLE);

        private final String key;

        Count(String key) {
            this.key = key;
        }
    }

    static final String DATAGRAMS = "datagrams";

    static final Map<String, Long> ZEROS =
            Stream.of(Count.values()).collect(Collectors.toUnmodifiableMap(count -> count.key, count -> 0L));

    private final HubSession session;
    private final AtomicLongArray counts = new AtomicLongArray(Count.values().length);
    private final LogThrottle throttle = new LogThrottle(Duration.ofSeconds(5));
    private volatile String lastError = "";
    private volatile long rate;

    /** For the timer's thread. */
    private int ticks;

    private long messagesBefore;

    /** Guarded by this. */
    private long undeliveredBefore;

    Tally(HubSession session) {
        this.session = session;
    }

    @SuppressWarnings("EnumOrdinal") // A compact array, for each of many idle sessions.
    long add(Count count, long more) {
        return counts.addAndGet(count.ordinal(), more);
    }

    /** Counts a refused request under its cause, and logs it. */
    void refused(WaypostException reason) {
        if (reason.code() == ErrorCode.DECLINED) {
            // The hub has done its part, and the peer's no is an answer like any other.
            return;
        }
        add(
                switch (reason.code()) {
                    case INVALID, PROTOCOL -> Count.RECEIVED_CORRUPTED;
                    case UNDELIVERABLE, AMBIGUOUS -> Count.UNFORWARDABLE;
                    case FAILED -> Count.SENT_CORRUPTED;
                    default -> Count.RECEIVED_DROPPED;
                },
                1);
        lastError = reason.getMessage();
        note(Losses.Kind.REFUSED, Losses.causeOf(reason), 1, reason.getMessage());
        long refused = throttle.count();
        if (refused > 0) {
            LOG.warn(
                    "Refused a request from {}{}: {}",
                    session,
                    refused == 1 ? "" : ", and %d before it".formatted(refused - 1),
                    Printable.escape(reason.getMessage()));
        }
    }

    /** Counts messages that are lost although nothing was refused. */
    void dropped(Count count, String cause, long messages, String reason) {
        add(count, messages);
        note(Losses.Kind.DROPPED, cause, messages, reason);
    }

    private void note(Losses.Kind kind, String cause, long messages, String reason) {
        Sender who = session.sender();
        session.exchange
                .losses
                .rowOf(who.user(), who.name(), kind, cause, reason)
                .add(messages);
    }

    void tick() {
        if (++ticks % Ticker.TICKS_A_SECOND == 0) {
            long messages = add(Count.RECEIVED, 0) + session.line.outbox.deliveries();
            rate = messages - messagesBefore;
            messagesBefore = messages;
            countDatagrams();
        }
    }

    /** Their connection knows nothing of sessions, and keeps a count of its own. */
    private synchronized void countDatagrams() {
        long undelivered = session.line.connection instanceof DatagramConnection udp ? udp.undelivered() : 0;
        if (undelivered > undeliveredBefore) {
            dropped(
                    Count.SENT_DROPPED,
                    DATAGRAMS,
                    undelivered - undeliveredBefore,
                    "Messages were lost in datagrams on their way to the client.");
            undeliveredBefore = undelivered;
        }
    }

    /** The messages to and from the client in the last whole second. */
    long rate() {
        return rate;
    }

    /** All that were refused or dropped. */
    long lost() {
        return Count.LOST.stream().mapToLong(count -> add(count, 0)).sum();
    }

    String lastError() {
        return lastError;
    }

    Map<String, Long> counters() {
        countDatagrams();
        Map<String, Long> counters = new HashMap<>();
        for (Count count : Count.values()) {
            counters.put(
                    count.key,
                    switch (count) {
                        case SENT -> session.line.outbox.deliveries();
                        case BYTES_SENT -> session.line.outbox.sentBytes();
                        case BYTES_RECEIVED -> session.line.receivedBytes();

                        default -> add(count, 0);
                    });
        }
        return counters;
    }
}
