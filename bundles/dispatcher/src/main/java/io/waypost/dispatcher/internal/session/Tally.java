package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.datagram.DatagramConnection;
import io.waypost.text.Printable;
import io.waypost.time.LogThrottle;
import java.time.Duration;
import java.util.HashMap;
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

        private final String key;

        Count(String key) {
            this.key = key;
        }
    }

    static final Map<String, Long> ZEROS =
            Stream.of(Count.values()).collect(Collectors.toUnmodifiableMap(count -> count.key, count -> 0L));

    private final HubSession session;
    private final AtomicLongArray counts = new AtomicLongArray(Count.values().length);
    private final LogThrottle throttle = new LogThrottle(Duration.ofSeconds(5));
    private volatile String lastError = "";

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
        long refused = throttle.count();
        if (refused > 0) {
            LOG.warn(
                    "Refused a request from {}{}: {}",
                    session,
                    refused == 1 ? "" : ", and %d before it".formatted(refused - 1),
                    Printable.escape(reason.getMessage()));
        }
    }

    String lastError() {
        return lastError;
    }

    Map<String, Long> counters() {
        Map<String, Long> counters = new HashMap<>();
        for (Count count : Count.values()) {
            counters.put(
                    count.key,
                    switch (count) {
                        case SENT -> session.line.outbox.deliveries();
                        case BYTES_SENT -> session.line.outbox.sentBytes();
                        case BYTES_RECEIVED -> session.line.receivedBytes();
                        case SENT_DROPPED ->
                            add(count, 0)
                                    + (session.line.connection instanceof DatagramConnection udp
                                            ? udp.undelivered()
                                            : 0);
                        default -> add(count, 0);
                    });
        }
        return counters;
    }
}
