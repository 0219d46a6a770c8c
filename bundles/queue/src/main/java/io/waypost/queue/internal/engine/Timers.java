package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import java.util.function.BiConsumer;

/** The delayed messages of one queue, and when its others expire. Both wait in the store, in the order of their times. */
final class Timers {

    private static final long NEVER = Long.MAX_VALUE;

    /** An expired message that a consumer has is looked at again so much later. */
    private static final long RECHECK_MILLIS = 1000;

    private final StoredQueue queue;
    private final Counts counts;

    /** The earliest times that this round has written, which a scan does not see. */
    private long unsavedDue = NEVER;

    private long unsavedExpiry = NEVER;

    Timers(StoredQueue queue) {
        this.queue = queue;
        this.counts = queue.counts;
    }

    /** When {@link #run} has something to do. */
    long next() {
        return Math.min(counts.nextDue, counts.nextExpiry);
    }

    /** It joins the queue's tail when it is due. */
    void delay(Entry entry) {
        ByteWriter value = new ByteWriter(Page.sizeOf(entry) + Page.KEY_BYTES);
        new EntryCodec().write(value, entry);
        queue.shelf.changes.put(Keys.DELAYED.of(queue.id, entry.due(), counts.delaySerial++), value.toArray());
        counts.delayed++;
        counts.bytes += entry.message().size();
        unsavedDue = Math.min(unsavedDue, entry.due());
        counts.nextDue = Math.min(counts.nextDue, entry.due());
        queue.round.timed.add(queue);
    }

    static Entry decode(byte[] delayed) {
        return new EntryCodec().read(ByteReader.of(delayed));
    }

    void watch(Page page, long time) {
        if (time != NEVER) {
            queue.shelf.changes.put(
                    Keys.EXPIRY.of(queue.id, time, page.last),
                    new ByteWriter(Long.BYTES).writeLong(page.first).toArray());
            unsavedExpiry = Math.min(unsavedExpiry, time);
            counts.nextExpiry = Math.min(counts.nextExpiry, time);
            queue.round.timed.add(queue);
        }
    }

    /** A later watch of the page, after some of it has expired, ends when its time comes. */
    void unwatch(Page page) {
        if (page.earliestExpiry != NEVER) {
            queue.shelf.changes.delete(Keys.EXPIRY.of(queue.id, page.earliestExpiry, page.last));
        }
    }

    /** At most once in a round. Returns whether more is due than the round had time for. */
    boolean run() {
        long now = queue.round.millis;
        if (counts.nextDue <= now) {
            long next = takeDue(Keys.DELAYED, counts.nextDue, (key, value) -> release(value));
            counts.nextDue = Math.min(next, unsavedDue);
        }
        // A dead letter takes room on disk before its original gives any back.
        boolean mayExpire = !queue.keepsDeadLetters()
                || queue.shelf.equals(queue.round.memory)
                || queue.shelf.store.shortage(0).isEmpty();
        if (counts.nextExpiry <= now && mayExpire) {
            long next = takeDue(
                    Keys.EXPIRY,
                    counts.nextExpiry,
                    (key, first) -> expire(ByteReader.longAt(first, 0), Keys.number(key, 2)));
            counts.nextExpiry = Math.min(next, unsavedExpiry);
        }
        return (mayExpire ? next() : counts.nextDue) <= now;
    }

    /** Returns the time of the first key that it has left. */
    private long takeDue(Keys kind, long from, BiConsumer<byte[], byte[]> action) {
        long[] next = {NEVER};
        queue.changed();
        queue.shelf.store.scan(kind.of(queue.id, from), kind.of(queue.id + 1), (key, value) -> {
            long time = Keys.number(key, 1);
            if (time > queue.round.millis || !queue.round.hasTime()) {
                next[0] = time;
                return false;
            }
            byte[] bytes = value.get();
            queue.shelf.changes.delete(key);
            queue.shelf.changes.frees((long) key.length + bytes.length);
            queue.round.spend(bytes.length);
            action.accept(key, bytes);
            return true;
        });
        return next[0];
    }

    private void release(byte[] delayed) {
        Entry entry = decode(delayed);
        counts.delayed--;
        counts.bytes -= entry.message().size();
        queue.append(entry.timed(Entry.UNSET, entry.expires()));
    }

    private void expire(long first, long last) {
        if (!queue.log.keepsAny(first, last)) {
            return;
        }
        Offsets kept = queue.log.kept;
        Page page = queue.log.pageOf(kept.next(first));
        // Reading a large page may have used up the round, which must get something done.
        queue.round.allowSomeWork();
        long now = queue.round.millis;
        long next = NEVER;
        for (long offset = kept.next(first); offset <= last; offset = kept.next(offset + 1)) {
            Entry entry = page.entry(offset);
            if (entry.hasExpired(now) && queue.round.hasTime()) {
                queue.expire(offset, page);
            }
            if (kept.contains(offset) && entry.expires() != Entry.UNSET) {
                next = Math.min(
                        next,
                        Math.max(
                                entry.expires(),
                                entry.hasExpired(now) && queue.round.hasTime() ? now + RECHECK_MILLIS : now));
            }
        }
        watch(page, next);
    }

    void clear() {
        queue.shelf.clear(Keys.DELAYED.of(queue.id));
        queue.shelf.clear(Keys.EXPIRY.of(queue.id));
        counts.delayed = 0;
        counts.nextDue = NEVER;
        counts.nextExpiry = NEVER;
    }

    void saved() {
        unsavedDue = NEVER;
        unsavedExpiry = NEVER;
    }
}
