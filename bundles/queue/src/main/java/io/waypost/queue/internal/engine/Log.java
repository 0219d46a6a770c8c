package io.waypost.queue.internal.engine;

import io.waypost.queued.Entry;
import io.waypost.store.Changes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The messages of one queue, by offset, in pages. */
final class Log {

    /** One read takes so many bytes of neighbouring pages, since puts that came one at a time have a page each. */
    private static final int READ_AHEAD_BYTES = 32 * 1024;

    /** Those that some group has not settled, or that wait for a group. */
    final Offsets kept;

    private final StoredQueue queue;
    private final Counts counts;

    /** By last offset, as are those that may have become empty. */
    private final NavigableMap<Long, Page> cached = new TreeMap<>();

    private final Map<Long, Page> thinned = new HashMap<>(2);
    private final List<Page> unsaved = new ArrayList<>(1);
    private @Nullable Page open;
    private @Nullable Page recent;
    private @Nullable Page lastThinned;

    Log(StoredQueue queue) {
        this.queue = queue;
        this.counts = queue.counts;
        this.kept = new Offsets(queue.id, 0);
    }

    long depth() {
        return kept.size(counts.tail);
    }

    long append(Entry entry) {
        if (open == null) {
            open = new Page(counts.tail);
        }
        open.add(entry);
        counts.bytes += entry.message().size();
        if (open.bytes >= Page.FULL_BYTES) {
            seal();
        }
        return counts.tail++;
    }

    private void seal() {
        if (open != null) {
            unsaved.add(open);
            cache(open);
            open = null;
        }
    }

    private void cache(Page page) {
        if (cached.putIfAbsent(page.last, page) == null) {
            queue.round.cache.add(page, this);
        }
    }

    void evict(Page page) {
        cached.remove(page.last);
        queue.round.cache.remove(page);
    }

    /** Takes an offset that is kept. The page has its entries until the round ends. */
    Page pageOf(long offset) {
        if (recent == null || !recent.holds(offset)) {
            if (open != null && open.holds(offset)) {
                seal();
            }
            recent = cachedPageOf(offset)
                    .or(() -> read(offset))
                    .orElseThrow(() -> queue.shelf.store.damaged("%s lacks its message %d".formatted(queue, offset)));
        }
        return recent;
    }

    private Optional<Page> cachedPageOf(long offset) {
        return Optional.ofNullable(cached.ceilingEntry(offset))
                .map(Map.Entry::getValue)
                .filter(page -> page.holds(offset));
    }

    /** It stops short of a gap, where the store would have to step over the keys that were deleted. */
    private Optional<Page> read(long offset) {
        long enough = queue.round.spent() + READ_AHEAD_BYTES;
        queue.shelf.store.scan(Keys.PAGE.of(queue.id, offset), Keys.PAGE.of(queue.id + 1), (key, value) -> {
            Page page = Page.decode(value.get());
            cache(page);
            queue.round.spend(page.weight());
            return queue.round.spent() < enough
                    && kept.contains(page.last + 1)
                    && cachedPageOf(page.last + 1).isEmpty();
        });
        return cachedPageOf(offset);
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(long offset, Page page, int size) {
        kept.remove(offset);
        counts.bytes -= size;
        if (page != lastThinned) {
            lastThinned = page;
            thinned.put(page.last, page);
        }
    }

    boolean keepsAny(long first, long last) {
        return kept.next(first) <= last;
    }

    /** For a round in which nothing has been appended. */
    void clear() {
        List.copyOf(cached.values()).forEach(this::evict);
        kept.clear(counts.tail);
        queue.shelf.clear(Keys.PAGE.of(queue.id));
    }

    void save(Changes changes) {
        seal();
        for (Page page : unsaved) {
            changes.put(Keys.PAGE.of(queue.id, page.last), page.encode(queue.round.scratch()));
            queue.timers.watch(page, page.earliestExpiry);
            if (!queue.hasConsumers()) {
                queue.round.afterCommit(() -> evict(page));
            }
        }
        unsaved.clear();
        for (Page page : thinned.values()) {
            if (!keepsAny(page.first, page.last)) {
                changes.delete(Keys.PAGE.of(queue.id, page.last));
                changes.frees(page.bytes + Page.KEY_BYTES);
                queue.timers.unwatch(page);
                Optional.ofNullable(cached.get(page.last)).ifPresent(this::evict);
            }
        }
        thinned.clear();
        lastThinned = null;
        kept.save(changes);
    }
}
