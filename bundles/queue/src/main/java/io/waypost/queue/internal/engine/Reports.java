package io.waypost.queue.internal.engine;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.queue.Name;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import io.waypost.wire.Excerpt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Shows queues and their messages, and changes nothing. Each call must have a round of its own. */
public final class Reports {

    /**
     * Some of a queue's messages, oldest first, and then its delayed ones.
     *
     * @param entries a run of {@link EntryCodec}
     * @param cursor where to go on, or empty at the end
     * @param size the whole queue's
     */
    @SuppressWarnings("ArrayRecordComponent") // Sheets are never compared.
    public record Sheet(byte[] entries, List<Long> cursor, long size) {
        public static final Sheet EMPTY = new Sheet(new byte[0], List.of(), 0);
    }

    private static final long KEPT = 0;
    private static final long DELAYED = 1;

    private final Catalog catalog;
    private final Round round;

    Reports(Catalog catalog) {
        this.catalog = catalog;
        this.round = catalog.round;
    }

    /** By name. Where there are more than the excerpt takes, it has the deepest. */
    public List<Name> names(boolean mailboxes, Excerpt excerpt) {
        return catalog.all().stream()
                .filter(queue -> queue.name().isMailbox() == mailboxes
                        && excerpt.finds(queue.name().text()))
                .sorted(Comparator.comparingLong(StoredQueue::size).reversed())
                .limit(excerpt.count())
                .map(StoredQueue::name)
                .sorted(Comparator.comparing(Name::text))
                .toList();
    }

    public boolean exists(Name name) {
        return catalog.find(name).isPresent();
    }

    public long size(Name name) {
        return catalog.find(name).map(StoredQueue::size).orElse(0L);
    }

    /** Describes as many as the round has time for, and returns how many that was. Those that have gone are left out. */
    public int describe(List<Name> names, Consumer<Map<String, Object>> rows) {
        int done = 0;
        for (; done < names.size() && round.hasTime(); done++) {
            catalog.find(names.get(done)).map(this::row).ifPresent(rows);
            round.watchClock();
        }
        return done;
    }

    public Map<String, Object> describe(Name name) {
        return row(catalog.require(name));
    }

    private Map<String, Object> row(StoredQueue queue) {
        Definition definition = queue.definition();
        return Map.ofEntries(
                Map.entry("name", queue.name().text()),
                Map.entry("creator", definition.creator()),
                Map.entry("paused", definition.paused()),
                Map.entry("settings", definition.settings().all()),
                Map.entry("depth", queue.log.depth()),
                Map.entry("delayed", queue.counts.delayed),
                Map.entry("bytes", queue.counts.bytes),
                Map.entry(
                        "inFlight",
                        queue.groups.stream()
                                .mapToInt(group -> group.rota.inFlight())
                                .sum()),
                Map.entry(
                        "consumers",
                        queue.groups.stream()
                                .mapToInt(group -> group.rota.size())
                                .sum()),
                Map.entry("oldestAgeMillis", oldestAge(queue, queue.log.kept)),
                Map.entry("expired", queue.counts.expired),
                Map.entry("deadLettered", queue.counts.deadLettered),
                Map.entry("groups", queue.groups.stream().map(this::row).toList()),
                Map.entry(
                        "bindings",
                        queue.bindings.values().stream()
                                .map(binding -> Map.of(
                                        "pattern",
                                        binding.pattern().text(),
                                        "filter",
                                        binding.filter(),
                                        "creator",
                                        binding.creator().user()))
                                .toList()));
    }

    private Map<String, Object> row(Group group) {
        return Map.of(
                "name", group.name,
                "creator", group.creator,
                "depth", group.depth(),
                "inFlight", group.rota.inFlight(),
                "retrying", group.pausingCount(),
                "consumers", group.rota.size(),
                "oldestAgeMillis", oldestAge(group.queue, group.owed));
    }

    private long oldestAge(StoredQueue queue, Offsets offsets) {
        long oldest = offsets.next(0);
        return oldest >= queue.counts.tail
                ? 0
                : Math.max(
                        0,
                        round.millis
                                - queue.log
                                        .pageOf(oldest)
                                        .entry(oldest)
                                        .stamp()
                                        .time()
                                        .toEpochMilli());
    }

    /**
     * Goes no further than the tail was at the first call.
     *
     * @param group only what that one has yet to settle, or with an empty name all
     * @param cursor empty at first
     */
    public Sheet browse(Name name, String group, Selector selector, List<Long> cursor, long most) {
        StoredQueue queue = catalog.require(name);
        Offsets offsets = group.isEmpty() ? queue.log.kept : Management.groupOf(queue, group).owed;
        List<Long> at = checkCursor(cursor, List.of(KEPT, 0L, queue.counts.tail));
        Gathering sheet = new Gathering(selector, most, queue.size());
        if (at.get(0) == KEPT) {
            long end = Math.min(at.get(2), queue.counts.tail);
            for (long offset = offsets.next(at.get(1)); offset < end; offset = offsets.next(offset + 1)) {
                if (sheet.isFull()) {
                    return sheet.until(List.of(KEPT, offset, end));
                }
                sheet.offer(queue.log.pageOf(offset).entry(offset));
            }
            at = List.of(DELAYED, 0L, 0L);
        }
        List<Long> next = new ArrayList<>();
        if (queue.counts.delayed > 0) {
            byte[] from = Keys.DELAYED.of(
                    queue.id,
                    Math.max(at.get(1), queue.counts.nextDue),
                    at.get(1) < queue.counts.nextDue ? 0 : at.get(2));
            queue.shelf.store.scan(from, Keys.DELAYED.of(queue.id + 1), (key, value) -> {
                if (sheet.isFull()) {
                    return !next.addAll(List.of(DELAYED, Keys.number(key, 1), Keys.number(key, 2)));
                }
                sheet.offer(Timers.decode(value.get()));
                return true;
            });
        }
        return sheet.until(next);
    }

    /** Returns the cursor, or the first one in place of none. */
    public static List<Long> checkCursor(List<Long> cursor, List<Long> first) {
        if (!cursor.isEmpty()
                && (cursor.size() != first.size() || cursor.stream().anyMatch(number -> number < 0))) {
            throw ErrorCode.INVALID.because("That is not a cursor which the hub has given.");
        }
        return cursor.isEmpty() ? first : cursor;
    }

    private final class Gathering {

        private final ByteWriter out = new ByteWriter();
        private final EntryCodec codec = new EntryCodec();
        private final Selector selector;
        private final long size;
        private long wanted;

        Gathering(Selector selector, long wanted, long size) {
            this.size = size;
            this.selector = selector;
            this.wanted = wanted;
        }

        boolean isFull() {
            return wanted <= 0 || !round.hasTime();
        }

        void offer(Entry entry) {
            if (selector.test().test(entry.message())) {
                codec.write(out, entry);
                wanted--;
            }
            round.spend(Page.sizeOf(entry));
            round.watchClock();
        }

        Sheet until(List<Long> cursor) {
            return new Sheet(out.toArray(), cursor, size);
        }
    }

    /** For the hub's status. */
    Map<String, Object> totals(int consumers) {
        Map<Boolean, List<StoredQueue>> kinds = catalog.all().stream()
                .collect(Collectors.partitioningBy(queue -> queue.name().isMailbox()));
        return Map.of(
                "queues", requireNonNull(kinds.get(false)).size(),
                "mailboxes", requireNonNull(kinds.get(true)).size(),
                "queuedMessages",
                        catalog.all().stream().mapToLong(StoredQueue::size).sum(),
                "consumers", consumers);
    }
}
