package io.waypost.store.internal;

import io.waypost.WaypostException;
import io.waypost.store.Changes;
import io.waypost.store.Store;
import io.waypost.store.StoreFolder;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.RocksIteratorInterface;
import org.rocksdb.SstFileReader;
import org.rocksdb.SstFileReaderIterator;
import org.rocksdb.WALRecoveryMode;

/** Copies whatever can be read of a damaged store into a new one. For one thread. */
public final class Salvager {

    private static final long RESERVE_BYTES = 256 << 20;
    private static final long BATCH_BYTES = 4 << 20;

    /** Keys differ within so many bytes, but for those whose loss costs little. */
    private static final int PROBE_BYTES = 32;

    private final StoreFolder source;
    private final StoreFolder target;
    private final Consumer<String> remarks;
    private Changes changes = new Changes();
    private boolean damaged;

    public Salvager(StoreFolder source, StoreFolder target, Consumer<String> remarks) {
        this.source = source;
        this.target = target;
        this.remarks = remarks;
    }

    public void run(Consumer<Store> mend) throws IOException {
        NativeLibrary.load();
        try (RocksStore store = new RocksStore(target, RESERVE_BYTES)) {
            try {
                new Inspection(source).find();
            } catch (Damage | RocksDBException e) {
                damaged = true;
                remarks.accept("The store does not open as it is: %s.".formatted(WaypostException.describe(e)));
            }
            try {
                copyAll(source.path(), store);
            } catch (RocksDBException e) {
                remarks.accept(
                        "Its list of files is unusable, so each is read alone, and settled messages may come again: %s."
                                .formatted(WaypostException.describe(e)));
                copyFiles(store);
            }
            store.write(changes);
            mend.accept(store);
        }
    }

    private static long numberOf(Path file) {
        return Long.parseLong(file.getFileName().toString().replaceAll("\\D", ""));
    }

    private void copyAll(Path folder, Store store) throws IOException, RocksDBException {
        try (org.rocksdb.Options options = Database.forReading(WALRecoveryMode.SkipAnyCorruptedRecords)
                        .setMaxOpenFiles(-1);
                RocksDB db = RocksDB.openReadOnly(options, folder.toString());
                RocksIterator keys = db.newIterator()) {
            // A list that has lost its end opens without complaint, and leaves out the newest files.
            long newestListed = db.getLiveFilesMetaData().stream()
                    .mapToLong(file -> numberOf(Path.of(file.fileName())))
                    .max()
                    .orElse(0);
            if (damaged
                    && new StoreFolder(folder)
                            .filesEndingIn(".sst").stream().anyMatch(file -> numberOf(file) > newestListed)) {
                throw new RocksDBException("it leaves out table files");
            }
            copy(new Cursor(keys, keys::key, keys::value), store);
        }
    }

    /** Older files first, so that newer values win. Deletions cannot be seen in this way. */
    private void copyFiles(Store store) throws IOException {
        for (Path table : source.filesEndingIn(".sst")) {
            try (org.rocksdb.Options options = new org.rocksdb.Options();
                    ReadOptions reading = new ReadOptions();
                    SstFileReader reader = new SstFileReader(options)) {
                reader.open(table.toString());
                try (SstFileReaderIterator keys = reader.newIterator(reading)) {
                    copy(new Cursor(keys, keys::key, keys::value), store);
                }
            } catch (RocksDBException e) {
                remarks.accept("%s is unreadable: %s.".formatted(table.getFileName(), WaypostException.describe(e)));
            }
        }
        copyLogs(store);
    }

    /** An empty database replays any log that it finds with a higher number than its own. */
    private void copyLogs(Store store) throws IOException {
        StoreFolder scratch = new StoreFolder(Files.createTempDirectory("waypost-salvage"));
        try (org.rocksdb.Options options = new org.rocksdb.Options().setCreateIfMissing(true)) {
            RocksDB.open(options, scratch.path().toString()).close();
            int number = 1000;
            for (Path log : source.filesEndingIn(".log")) {
                Files.copy(log, scratch.path().resolve("%06d.log".formatted(number++)));
            }
            copyAll(scratch.path(), store);
        } catch (RocksDBException e) {
            remarks.accept("The log is unreadable: %s.".formatted(WaypostException.describe(e)));
        } finally {
            scratch.delete();
        }
    }

    /** RocksDB's two iterators have no common way to show their place. */
    private record Cursor(RocksIteratorInterface moves, Supplier<byte[]> key, Supplier<byte[]> value) {}

    /** Reads forward. At a bad block it leaps ever further until it lands on good keys, and reads back from there. */
    private void copy(Cursor cursor, Store store) {
        RocksIteratorInterface moves = cursor.moves;
        byte[] last = {};
        moves.seekToFirst();
        while (true) {
            for (; moves.isValid(); moves.next()) {
                last = keep(cursor, store);
            }
            if (isAtEnd(moves)) {
                return;
            }
            byte[] landing = leap(moves, last) ? cursor.key.get() : null;
            if (landing == null) {
                moves.seekToLast();
            }
            for (; moves.isValid() && Arrays.compareUnsigned(cursor.key.get(), last) > 0; moves.prev()) {
                keep(cursor, store);
            }
            if (landing == null) {
                return;
            }
            last = landing;
            moves.seek(landing);
        }
    }

    private boolean isAtEnd(RocksIteratorInterface moves) {
        try {
            moves.status();
            return true;
        } catch (RocksDBException e) {
            remarks.accept("Passed over a bad block: %s.".formatted(WaypostException.describe(e)));
            return false;
        }
    }

    /** Returns whether it has found a readable key after that one. */
    private static boolean leap(RocksIteratorInterface moves, byte[] last) {
        BigInteger start = new BigInteger(1, Arrays.copyOf(last, PROBE_BYTES));
        for (int bit = 0; bit < PROBE_BYTES * Byte.SIZE; bit++) {
            BigInteger probe = start.add(BigInteger.ONE.shiftLeft(bit));
            if (probe.bitLength() > PROBE_BYTES * Byte.SIZE) {
                return false;
            }
            byte[] padded = probe.setBit(PROBE_BYTES * Byte.SIZE).toByteArray();
            moves.seek(Arrays.copyOfRange(padded, 1, padded.length));
            if (moves.isValid()) {
                return true;
            }
        }
        return false;
    }

    private byte[] keep(Cursor cursor, Store store) {
        byte[] key = cursor.key.get();
        changes.put(key, cursor.value.get());
        if (changes.addedBytes() > BATCH_BYTES) {
            store.write(changes);
            changes = new Changes();
        }
        return key;
    }
}
