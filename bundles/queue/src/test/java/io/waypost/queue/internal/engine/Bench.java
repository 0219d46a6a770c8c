package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteReader;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import io.waypost.store.Store;
import io.waypost.store.StoreFolder;
import io.waypost.store.internal.RocksStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** The engine's queues on a real store, with a hand on their clocks and no thread. */
final class Bench implements AutoCloseable {

    static final Name QUEUE = Name.queue("jobs");
    static final Name DEAD = Name.queue("jobs/dead");
    static final Caller CALLER = Caller.trusted("tester");

    /** The cache is small, so that pages are read back. */
    private static final QueueLimits LIMITS =
            new QueueLimits(100, 100, 0, 1 << 30, 1 << 30, 64 * 1024, 1 << 20, ExternalNames.NONE);

    private static final Sender SENDER = new Sender("hub", "tester", "bench", "@1");

    final RocksStore disk;
    Queues queues;
    long millis = 1_000_000;

    private final Store memory = new MemoryStore(LIMITS::inMemoryBudgetBytes);

    Bench(StoreFolder folder) {
        disk = new RocksStore(folder, 16 << 20);
        reload();
    }

    /** Forgets all that is not in a store, as a crash does. */
    void reload() {
        queues = new Queues(disk, memory, () -> LIMITS, new BindingListener() {}, Abroad.NOWHERE, later -> {}, millis);
        queues.begin(millis);
    }

    void commit() {
        do {
            queues.commit();
            queues.begin(millis);
        } while (queues.isRestless());
    }

    void tick() {
        queues.begin(millis);
        queues.tick();
        commit();
    }

    Entry entry(long number, int size, long due, long expires) {
        byte[] body = new byte[size];
        new Random(number).nextBytes(body);
        Message message = Message.builder().attribute("n", number).body(body).build();
        return new Entry(message.withStamp(Entry.stampOf(SENDER, millis)), "", due, expires, null);
    }

    static long numberOf(Entry entry) {
        return entry.message().integer("n");
    }

    List<Entry> browse(Name name, String group) {
        List<Entry> entries = new ArrayList<>();
        List<Long> cursor = List.of();
        while (queues.reports.exists(name)) {
            Reports.Sheet sheet = queues.reports.browse(name, group, Selector.EVERYTHING, cursor, 700);
            commit();
            EntryCodec codec = new EntryCodec();
            for (ByteReader in = ByteReader.of(sheet.entries()); in.remaining() > 0; ) {
                entries.add(codec.read(in));
            }
            cursor = sheet.cursor();
            if (cursor.isEmpty()) {
                break;
            }
        }
        return entries;
    }

    /** The kinds of key that either store has, by their letters. */
    Set<Character> kindsOfKey() {
        Set<Character> kinds = new TreeSet<>();
        for (Store store : List.of(disk, memory)) {
            store.scan(new byte[] {'Q'}, new byte[] {'R'}, (key, value) -> {
                kinds.add((char) key[1]);
                return true;
            });
        }
        return kinds;
    }

    @Override
    public void close() {
        disk.close();
    }
}
