package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Neighbouring entries of one queue that are stored as one value, which spares the store a key for each. It is deleted
 * when the last of them is settled.
 */
final class Page {

    /** A page takes no more entries once it has this many bytes. */
    static final int FULL_BYTES = 32 * 1024;

    /** About what the store adds to a page. */
    static final int KEY_BYTES = 64;

    /** What an entry takes on the heap beyond its message's bytes. */
    private static final int ENTRY_OVERHEAD = 128;

    private static final int SENDER_OVERHEAD = 512;

    final long first;
    long last;
    int bytes;
    long earliestExpiry = Long.MAX_VALUE;

    /** Emptied when it leaves the cache, since leases go on referring to the page. */
    private List<Entry> entries = new ArrayList<>(1);

    private int senders;

    Page(long first) {
        this.first = first;
        this.last = first - 1;
    }

    static Page decode(byte[] value) {
        ByteReader in = ByteReader.of(value);
        Page page = new Page(in.readLong());
        EntryCodec codec = new EntryCodec();
        while (in.remaining() > 0) {
            page.add(codec.read(in));
        }
        return page;
    }

    byte[] encode(ByteWriter out) {
        out.clear().writeLong(first);
        EntryCodec codec = new EntryCodec();
        entries.forEach(entry -> codec.write(out, entry));
        return Arrays.copyOf(out.array(), out.size());
    }

    /** About what it takes in the store. */
    static int sizeOf(Entry entry) {
        DeadLetter fate = entry.deadLetter();
        return entry.message().size()
                + entry.topic().length()
                + Long.BYTES
                + (fate == null ? 0 : fate.group().length() + fate.reason().length());
    }

    @SuppressWarnings("ReferenceEquality") // Neighbours mostly share the very object.
    void add(Entry entry) {
        if (entries.isEmpty()
                || entries.getLast().stamp().sender() != entry.stamp().sender()) {
            senders++;
        }
        entries.add(entry);
        last++;
        bytes += sizeOf(entry);
        if (entry.expires() != Entry.UNSET) {
            earliestExpiry = Math.min(earliestExpiry, entry.expires());
        }
    }

    boolean holds(long offset) {
        return offset >= first && offset <= last && !entries.isEmpty();
    }

    Entry entry(long offset) {
        return entries.get((int) (offset - first));
    }

    long weight() {
        return bytes + (last - first + 1) * ENTRY_OVERHEAD + (long) senders * SENDER_OVERHEAD;
    }

    void evict() {
        entries = List.of();
    }
}
