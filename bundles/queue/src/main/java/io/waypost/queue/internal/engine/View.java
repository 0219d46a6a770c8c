package io.waypost.queue.internal.engine;

import static java.util.Objects.requireNonNull;

import io.waypost.message.Message;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueFrames;
import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * How far those of a group's consumers that share a filter have looked. Each message is tried once against each filter,
 * so those that match none hold up nobody.
 */
final class View {

    static final long NOTHING = -1;

    /** Those who have credit, longest waiting first. */
    final Set<Taker> hungry = new LinkedHashSet<>(2);

    int takers;

    private final Group group;
    private final Selector selector;

    /** Those behind the cursor that have come back. Some may have been leased or settled since. */
    private final NavigableSet<Long> again = new TreeSet<>();

    private long cursor;

    View(Group group, Selector selector) {
        this.group = group;
        this.selector = selector;
    }

    /** One that nobody reads is set back before its list grows long. */
    void offer(long offset) {
        if (offset < cursor) {
            again.add(offset);
        }
        if (again.size() > QueueFrames.MOST_IN_FLIGHT / (takers > 0 ? 1 : 64)) {
            cursor = again.first();
            again.clear();
        }
    }

    /** Passes the next message that matches, and returns its offset. It finds nothing if the round runs out of time. */
    long next() {
        StoredQueue queue = group.queue;
        while (queue.round.hasTime()) {
            long offset = again.isEmpty() ? advance() : requireNonNull(again.pollFirst());
            if (offset == NOTHING) {
                return NOTHING;
            }
            queue.round.spend(0);
            if (isAvailable(offset)) {
                Page page = queue.log.pageOf(offset);
                Entry entry = page.entry(offset);
                if (entry.hasExpired(queue.round.millis)) {
                    queue.expire(offset, page);
                } else if (matches(entry.message())) {
                    return offset;
                }
            }
        }
        return NOTHING;
    }

    private long advance() {
        long offset = group.owed.next(cursor);
        if (offset >= group.queue.counts.tail) {
            return NOTHING;
        }
        if (!group.mayHoldMore() && group.held(offset) == null) {
            group.rota.stall();
            return NOTHING;
        }
        cursor = offset + 1;
        return offset;
    }

    private boolean isAvailable(long offset) {
        if (group.fresh.contains(offset)) {
            return true;
        }
        Held held = group.held(offset);
        return held == null ? group.owed.contains(offset) : held.isReady();
    }

    private boolean matches(Message message) {
        if (selector.text().isEmpty()) {
            return true;
        }
        boolean matches = selector.test().test(message);
        group.queue.round.watchClock();
        return matches;
    }
}
