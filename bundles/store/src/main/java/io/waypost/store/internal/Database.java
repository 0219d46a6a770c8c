package io.waypost.store.internal;

import io.waypost.store.Changes;
import io.waypost.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Checkpoint;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** An open RocksDB with its sync mark. Any thread may call it, but none during or after {@link #close}. */
final class Database implements Closeable {

    private static final long CACHE_BYTES = 8 << 20;
    private static final int BLOOM_BITS = 10;
    private static final int OPEN_FILES = 512;

    private final RocksDB db;
    private final SyncMark mark;
    private final WriteOptions synced = new WriteOptions().setSync(true);
    private final WriteOptions unsynced = new WriteOptions();
    private final CompactRangeOptions compaction = new CompactRangeOptions().setExclusiveManualCompaction(false);
    private boolean logUnsynced;
    private boolean markUnsynced;

    /** Opens a store that has passed its {@link Inspection}. */
    Database(Path folder, boolean create, long writeBufferBytes) throws IOException, RocksDBException {
        try (LRUCache cache = new LRUCache(CACHE_BYTES);
                BloomFilter bloom = new BloomFilter(BLOOM_BITS);
                Options options = forReading(WALRecoveryMode.PointInTimeRecovery)) {
            // Each size follows from the write buffer, so that any flush or compaction fits in the reserve.
            options.setCreateIfMissing(create)
                    .setWriteBufferSize(writeBufferBytes)
                    .setTargetFileSizeBase(writeBufferBytes)
                    .setMaxBytesForLevelBase(4 * writeBufferBytes)
                    .setMaxCompactionBytes(4 * writeBufferBytes)
                    .setMaxWriteBufferNumber(3)
                    .setCompressionType(CompressionType.LZ4_COMPRESSION)
                    .setManifestPreallocationSize(0)
                    .setMaxBgErrorResumeCount(0)
                    .setTableFormatConfig(
                            new BlockBasedTableConfig().setBlockCache(cache).setFilterPolicy(bloom));
            db = RocksDB.open(options, folder.toString());
        }
        try {
            mark = new SyncMark(folder);
            markEverything();
        } catch (IOException e) {
            db.close();
            throw e;
        }
    }

    static Options forReading(WALRecoveryMode mode) {
        return new Options()
                .setWalRecoveryMode(mode)
                .setMaxOpenFiles(OPEN_FILES)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setMaxLogFileSize(1 << 20)
                .setKeepLogFileNum(2)
                .setStatsDumpPeriodSec(0);
    }

    /** For when all is in table files, as after opening or a flush. */
    private void markEverything() throws IOException {
        mark.set(db.getLatestSequenceNumber(), db.getLatestSequenceNumber());
        mark.sync();
    }

    byte @Nullable [] get(byte[] key) throws RocksDBException {
        return db.get(key);
    }

    void scan(byte[] from, byte[] to, Store.Visitor visitor) throws RocksDBException {
        try (Slice end = new Slice(to);
                ReadOptions options = new ReadOptions().setIterateUpperBound(end);
                RocksIterator keys = db.newIterator(options)) {
            keys.seek(from);
            while (keys.isValid() && visitor.visit(keys.key(), keys::value)) {
                keys.next();
            }
            keys.status();
        }
    }

    synchronized void write(Changes changes) throws IOException, RocksDBException {
        long before = db.getLatestSequenceNumber();
        try (Batch batch = new Batch((int) Math.min(Integer.MAX_VALUE, changes.addedBytes() + 1024))) {
            changes.applyTo(batch);
            db.write(changes.isSynced() ? synced : unsynced, batch);
        }
        logUnsynced = !changes.isSynced();
        if (changes.isSynced()) {
            mark.set(before, db.getLatestSequenceNumber());
            markUnsynced = true;
        }
    }

    /** RocksDB's batch has just the methods of a target. */
    private static final class Batch extends WriteBatch implements Changes.Target<RocksDBException> {

        Batch(int bytes) {
            super(bytes);
        }
    }

    /** Syncs whatever has been written without. */
    void catchUp() throws IOException, RocksDBException {
        boolean log;
        boolean ownMark;
        synchronized (this) {
            log = logUnsynced;
            ownMark = markUnsynced;
            logUnsynced = false;
            markUnsynced = false;
        }
        if (log) {
            db.syncWal();
        }
        if (ownMark) {
            mark.sync();
        }
    }

    long tableBytes() throws RocksDBException {
        return db.getLongProperty("rocksdb.total-sst-files-size");
    }

    /** Blocks until deleted keys have left the disk. It rewrites only the files that changes overlap. */
    void compact() throws RocksDBException {
        db.compactRange(db.getDefaultColumnFamily(), null, null, compaction);
    }

    /** Ends the compaction that is under way, and any later one. */
    void cancelCompaction() {
        compaction.setCanceled(true);
    }

    void checkpoint(Path folder) throws RocksDBException {
        try (Checkpoint checkpoint = Checkpoint.create(db)) {
            checkpoint.createCheckpoint(folder.toString());
        }
    }

    /** Empties the log, so that the next start has none to replay or to doubt. */
    void settle() throws IOException, RocksDBException {
        try (FlushOptions options = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
            db.flush(options);
        }
        markEverything();
    }

    @Override
    public void close() throws IOException {
        db.close();
        synced.close();
        unsynced.close();
        compaction.close();
        mark.close();
    }
}
