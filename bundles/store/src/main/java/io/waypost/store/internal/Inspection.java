package io.waypost.store.internal;

import io.waypost.store.StoreFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WALRecoveryMode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides, reading only, whether a store may be opened. RocksDB's own recovery would drop everything after the first bad
 * record of its log, and then delete the log.
 */
final class Inspection {

    private static final Logger LOG = LoggerFactory.getLogger(Inspection.class);

    private final StoreFolder folder;

    Inspection(StoreFolder folder) {
        this.folder = folder;
    }

    /** The states in which a store may be opened. */
    enum Finding {
        EMPTY,
        WHOLE,
        /** What is torn had not been synced. */
        TORN,
        /** The last synced write is cut short, as a disk that only claims to sync leaves it. */
        TORN_AFTER_SYNC
    }

    Finding find() throws IOException, RocksDBException {
        SyncMark.Reading synced =
                SyncMark.read(folder.path()).orElseThrow(() -> new Damage("the file SYNCED fails its checksum"));
        if (Files.notExists(folder.path().resolve("CURRENT"))) {
            if (synced.last() > 0
                    || !folder.filesEndingIn(".sst").isEmpty()
                    || !folder.filesEndingIn(".log").isEmpty()) {
                throw new Damage("the file CURRENT is missing");
            }
            return Finding.EMPTY;
        }
        long whole = reach(WALRecoveryMode.AbsoluteConsistency);
        if (whole >= synced.last()) {
            return Finding.WHOLE;
        }
        long readable = whole >= 0 ? whole : lastSequence(WALRecoveryMode.PointInTimeRecovery);
        if (readable >= synced.last()) {
            return Finding.TORN;
        }
        if (!folder.filesEndingIn(".log").isEmpty()
                && reach(WALRecoveryMode.TolerateCorruptedTailRecords) >= synced.beforeLast()) {
            return Finding.TORN_AFTER_SYNC;
        }
        throw new Damage("it can be read up to change %d, and %d had been synced".formatted(readable, synced.last()));
    }

    /** Logs what opening will drop. Returns whether there is no store yet. */
    boolean pass() throws IOException, RocksDBException {
        Finding finding = find();
        if (finding == Finding.TORN) {
            LOG.warn(
                    "The last write to the store in {} was torn, and is dropped. Nothing in it had been confirmed.",
                    folder.path());
        } else if (finding == Finding.TORN_AFTER_SYNC) {
            LOG.error(
                    "The last write to the store in {} was torn, and is dropped. The disk had reported it as synced, so it may have been confirmed. The log is kept as {}.",
                    folder.path(),
                    keepLogs());
        }
        return finding == Finding.EMPTY;
    }

    /** Returns -1 if recovering in that way meets damage. */
    private long reach(WALRecoveryMode mode) throws RocksDBException {
        try {
            return lastSequence(mode);
        } catch (RocksDBException e) {
            if (Damage.isShownBy(e)) {
                return -1;
            }
            throw e;
        }
    }

    private long lastSequence(WALRecoveryMode mode) throws RocksDBException {
        try (Options options = Database.forReading(mode);
                RocksDB db = RocksDB.openReadOnly(options, folder.path().toString())) {
            return db.getLatestSequenceNumber();
        }
    }

    private List<Path> keepLogs() throws IOException {
        List<Path> copies = new ArrayList<>();
        for (Path log : folder.filesEndingIn(".log")) {
            copies.add(Files.copy(
                    log,
                    folder.path().resolveSibling("torn-" + log.getFileName()),
                    StandardCopyOption.REPLACE_EXISTING));
        }
        return copies;
    }
}
