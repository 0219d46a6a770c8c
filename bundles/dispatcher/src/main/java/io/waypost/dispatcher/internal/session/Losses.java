package io.waypost.dispatcher.internal.session;

import io.waypost.WaypostException;
import io.waypost.text.Printable;
import io.waypost.wire.Excerpt;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Counts all that the hub refuses or drops by cause, and remembers whose the latest were. Any thread may call it. */
public final class Losses {

    /** The causes of each kind are a fixed few, so that they can be the labels of metrics. */
    enum Kind {
        /** A request, by the code of its refusal. */
        REFUSED(
                "refused",
                "invalid limit denied unavailable unknown_action timeout failed undeliverable ambiguous full not_found"),
        /** A message that the hub had taken. */
        DROPPED("dropped", "slow_listener late_reply over_limit not_listening datagrams"),
        SHED("shed", "full_outbox slow_listener slow_frame hub_backlog"),
        LOGIN_REFUSED("loginsRefused", "login_failed denied limit unavailable timeout protocol"),
        DISCONNECTED("disconnected", "closed disconnected protocol timeout too_slow denied login_failed");

        private final String key;

        /** They are reported even at zero, or monitoring would miss the first rise. */
        private final String usualCauses;

        Kind(String key, String usualCauses) {
            this.key = key;
            this.usualCauses = usualCauses;
        }
    }

    private static final int ROWS_KEPT = 1000;
    private static final int LONGEST_REASON = 500;

    private record Cause(Kind kind, String name) {}

    private record Whose(String user, String name, Cause cause) {}

    /** One client's losses of one cause. Adding to it takes no lock. */
    static final class Row {
        private final LongAdder count = new LongAdder();
        private final LongAdder total;
        private String reason = "";
        private Instant time = Instant.EPOCH;

        private Row(LongAdder total) {
            this.total = total;
        }

        void add(long more) {
            count.add(more);
            total.add(more);
        }
    }

    private final Map<Cause, LongAdder> totals = new ConcurrentHashMap<>();
    private final LinkedHashMap<Whose, Row> rows = new LinkedHashMap<>();

    static String causeOf(WaypostException reason) {
        return reason.code().name().toLowerCase(Locale.ROOT);
    }

    /** For what is nobody's, or no fault. */
    void count(Kind kind, WaypostException reason) {
        totalOf(new Cause(kind, causeOf(reason))).increment();
    }

    private LongAdder totalOf(Cause cause) {
        return totals.computeIfAbsent(cause, none -> new LongAdder());
    }

    /** Makes it the latest, and counts nothing. */
    synchronized Row rowOf(String user, String name, Kind kind, String cause, String reason) {
        Whose whose = new Whose(user, name, new Cause(kind, cause));
        Row row = Objects.requireNonNullElseGet(rows.get(whose), () -> new Row(totalOf(whose.cause)));
        row.reason = reason.codePointCount(0, reason.length()) > LONGEST_REASON ? Printable.shorten(reason) : reason;
        row.time = Instant.now();
        rows.putFirst(whose, row);
        if (rows.size() > ROWS_KEPT) {
            rows.pollLastEntry();
        }
        return row;
    }

    /**
     * The counts since the hub started, by kind and cause.
     *
     * @param droppedByParts what the other parts of the hub have dropped, by cause
     */
    public Map<String, Map<String, Long>> totals(Map<String, Long> droppedByParts) {
        Map<String, Map<String, Long>> byKind = new HashMap<>();
        for (Kind kind : Kind.values()) {
            Map<String, Long> counts = new HashMap<>(kind == Kind.DROPPED ? droppedByParts : Map.of());
            totals.forEach((cause, total) -> {
                if (cause.kind == kind) {
                    counts.merge(cause.name, total.sum(), Long::sum);
                }
            });
            Stream.of(kind.usualCauses.split(" ")).forEach(cause -> counts.putIfAbsent(cause, 0L));
            byKind.put(kind.key, counts);
        }
        return byKind;
    }

    /** The rows of {@code loss-list}, latest first. */
    public synchronized List<Map<String, Object>> describe(Excerpt excerpt) {
        return rows.entrySet().stream()
                .filter(each ->
                        each.getValue().count.sum() > 0 && excerpt.finds(each.getKey().name, each.getKey().user))
                .limit(excerpt.count())
                .map(each -> Map.<String, Object>of(
                        "user", each.getKey().user,
                        "name", each.getKey().name,
                        "kind", each.getKey().cause.kind.key,
                        "cause", each.getKey().cause.name,
                        "count", each.getValue().count.sum(),
                        "time",
                                each.getValue()
                                        .time
                                        .truncatedTo(ChronoUnit.SECONDS)
                                        .toString(),
                        "reason", each.getValue().reason))
                .toList();
    }
}
