package io.waypost.store.internal;

import io.waypost.WaypostException;
import io.waypost.store.Changes;
import io.waypost.store.Store;
import io.waypost.store.StoreFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.SstFileReader;
import org.rocksdb.SstFileReaderIterator;
import org.rocksdb.WALRecoveryMode;

/**
 * Copies whatever can be read of a damaged store into a new one. It reads the store as a whole where it can, and file by
 * file where it cannot. Deletions cannot be seen in the second way, so it may bring back what was deleted. For one thread.
 */
public final class Salvager {

    private static final long RESERVE_BYTES = 256 << 20;
    private static final long BATCH_BYTES = 4 << 20;

    private final StoreFolder source;
    private final StoreFolder target;
    private final Consumer<String> remarks;
    private final Set<String> said = new HashSet<>();
    private Changes changes = new Changes();

    public Salvager(StoreFolder source, StoreFolder target, Consumer<String> remarks) {
        this.source = source;
        this.target = target;
        this.remarks = remarks;
    }

    public void run(Consumer<Store> mend) throws IOException {
        NativeLibrary.load();
        try (RocksStore store = new RocksStore(target, RESERVE_BYTES)) {
            List<Gleaner.Gap> gaps = copyAsOne(store);
            if (!gaps.isEmpty()) {
                copyTables(gaps, store);
                copyLogs(gaps, store);
            }
            store.write(changes);
            mend.accept(store);
        }
    }

    private void remark(String what, Exception cause) {
        String sentence = "%s: %s.".formatted(what, WaypostException.describe(cause));
        if (said.add(sentence)) {
            remarks.accept(sentence);
        }
    }

    private boolean opensAsItIs() throws IOException {
        try {
            new Inspection(source).find();
            return true;
        } catch (Damage | RocksDBException e) {
            remark("The store does not open as it is", e);
            return false;
        }
    }

    private List<Gleaner.Gap> copyAsOne(Store store) throws IOException {
        boolean sound = opensAsItIs();
        try (Options options = lenient();
                RocksDB db = RocksDB.openReadOnly(options, source.path().toString())) {
            // A list that has lost its end opens without complaint.
            long newestListed = db.getLiveFilesMetaData().stream()
                    .mapToLong(file -> numberOf(Path.of(file.fileName())))
                    .max()
                    .orElse(0);
            if (!sound && source.filesEndingIn(".sst").stream().anyMatch(file -> numberOf(file) > newestListed)) {
                throw new RocksDBException("it leaves out the newest");
            }
            return copy(db, List.of(Gleaner.Gap.EVERYTHING), store);
        } catch (RocksDBException e) {
            remark("Its list of files is unusable, so each is read alone, and settled messages may come again", e);
            return List.of(Gleaner.Gap.EVERYTHING);
        }
    }

    /** Opening every file at once shows whether any is missing. */
    private static Options lenient() {
        return Database.forReading(WALRecoveryMode.SkipAnyCorruptedRecords).setMaxOpenFiles(-1);
    }

    private static long numberOf(Path file) {
        return Long.parseLong(file.getFileName().toString().replaceAll("\\D", ""));
    }

    /** Older files first, so that newer values win. */
    private void copyTables(List<Gleaner.Gap> gaps, Store store) throws IOException {
        for (Path table : source.filesEndingIn(".sst")) {
            try (Options options = new Options();
                    ReadOptions reading = new ReadOptions();
                    SstFileReader reader = new SstFileReader(options)) {
                reader.open(table.toString());
                try (SstFileReaderIterator keys = reader.newIterator(reading)) {
                    copy(new Gleaner(keys, keys::key, keys::value, this::passOver), gaps, store);
                }
            } catch (RocksDBException e) {
                remark(table.getFileName() + " is unreadable", e);
            }
        }
    }

    /** An empty database replays any log that it finds with a higher number than its own. */
    private void copyLogs(List<Gleaner.Gap> gaps, Store store) throws IOException {
        StoreFolder scratch = new StoreFolder(Files.createTempDirectory("waypost-salvage"));
        try (Options options = lenient().setCreateIfMissing(true)) {
            RocksDB.open(options, scratch.path().toString()).close();
            int number = 1000;
            for (Path log : source.filesEndingIn(".log")) {
                Files.copy(log, scratch.path().resolve("%06d.log".formatted(number++)));
            }
            try (RocksDB db = RocksDB.openReadOnly(
                    options.setCreateIfMissing(false), scratch.path().toString())) {
                copy(db, gaps, store);
            }
        } catch (RocksDBException e) {
            remark("The log is unreadable", e);
        } finally {
            scratch.delete();
        }
    }

    private void passOver(RocksDBException fault) {
        remark("Passed over a bad block", fault);
    }

    private List<Gleaner.Gap> copy(RocksDB db, List<Gleaner.Gap> gaps, Store store) {
        try (RocksIterator keys = db.newIterator()) {
            return copy(new Gleaner(keys, keys::key, keys::value, this::passOver), gaps, store);
        }
    }

    private List<Gleaner.Gap> copy(Gleaner gleaner, List<Gleaner.Gap> gaps, Store store) {
        List<Gleaner.Gap> unread = new ArrayList<>();
        for (Gleaner.Gap gap : gaps) {
            unread.addAll(gleaner.glean(gap, (key, value) -> {
                changes.put(key, value);
                if (changes.addedBytes() > BATCH_BYTES) {
                    store.write(changes);
                    changes = new Changes();
                }
            }));
        }
        return unread;
    }
}
