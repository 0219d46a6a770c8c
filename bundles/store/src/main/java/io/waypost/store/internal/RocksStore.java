package io.waypost.store.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.Snapshots;
import io.waypost.store.Changes;
import io.waypost.store.Store;
import io.waypost.store.StoreFailure;
import io.waypost.store.StoreFolder;
import io.waypost.time.Ticker;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The store in one folder. After a failure it closes RocksDB and opens it again each second, unless it has found damage,
 * which stops it for good. It needs no container.
 */
public final class RocksStore implements Store, Snapshots, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(RocksStore.class);
    private static final Duration PERIOD = Duration.ofSeconds(1);
    private static final String SNAPSHOT = "snapshot-";

    private interface Use<T> {

        T of(Database database) throws IOException, RocksDBException;
    }

    private final StoreFolder folder;
    private final Room room;
    private final Garbage garbage = new Garbage();
    private final ReadWriteLock opening = new ReentrantReadWriteLock();
    private final Ticker watch = new Ticker("store", failure -> LOG.debug("The store's watch failed.", failure));
    private final Ticker compactor = new Ticker("compactor", failure -> LOG.debug("A compaction failed.", failure));
    private volatile @Nullable Database database;
    private volatile @Nullable String problem;
    private volatile boolean stopped;
    private @Nullable Closeable lock;

    /** Whatever keeps it from opening is among its {@link #problems}. */
    public RocksStore(StoreFolder folder, long reserveBytes) {
        this.folder = folder;
        this.room = new Room(folder.path(), reserveBytes);
        reopen();
        watch.every(PERIOD, this::look);
        compactor.every(PERIOD, this::compact);
    }

    private synchronized void reopen() {
        try {
            shut(false);
            if (!stopped) {
                open();
            }
        } catch (IOException | RocksDBException | StoreFailure | WaypostException e) {
            fail(e);
        }
    }

    private void open() throws IOException, RocksDBException {
        folder.checkFormat();
        NativeLibrary.load();
        if (lock == null) {
            lock = folder.lock();
            deleteSnapshots();
        }
        room.dropBallastIfFull();
        boolean isNew = new Inspection(folder).pass();
        folder.writeFormat();
        database = new Database(folder.path(), isNew, room.writeBufferBytes());
        room.look();
        LOG.info("The store in {} is open.", folder.path());
        problem = null;
    }

    /** Waits for those who are using the database. A store that has stopped lets others have the folder. */
    private void shut(boolean settle) throws IOException, RocksDBException {
        Database open = database;
        if (open != null) {
            open.cancelCompaction();
            opening.writeLock().lock();
            try (open) {
                database = null;
                if (settle) {
                    open.settle();
                }
            } finally {
                opening.writeLock().unlock();
            }
        }
        if (stopped && lock != null) {
            lock.close();
            lock = null;
        }
    }

    private StoreFailure fail(Exception cause) {
        String finding = WaypostException.describe(cause);
        String sentence = cause instanceof StoreFailure || cause instanceof WaypostException
                ? finding
                : "The store in %s cannot be used: %s. It is tried again each second."
                        .formatted(folder.path(), finding);
        if (Damage.isShownBy(cause)) {
            stopped = true;
            sentence =
                    "The store in %s is damaged: %s. It has stopped, and nothing has been deleted. Stop the hub and run bin/waypost salvage, or restore a backup."
                            .formatted(folder.path(), finding);
        } else if (stopped && problem != null) {
            return new StoreFailure(problem);
        }
        if (!sentence.equals(problem)) {
            LOG.error("{}", sentence);
        }
        problem = sentence;
        return new StoreFailure(sentence);
    }

    private <T> T use(Use<T> use) {
        opening.readLock().lock();
        try {
            Database open = database;
            String trouble = problem;
            if (open == null || trouble != null) {
                throw new StoreFailure(Objects.requireNonNullElse(trouble, "The store is closed."));
            }
            return use.of(open);
        } catch (IOException | RocksDBException e) {
            throw fail(e);
        } finally {
            opening.readLock().unlock();
        }
    }

    private void look() {
        if (problem != null) {
            reopen();
            return;
        }
        room.look();
        use(open -> {
            open.catchUp();
            return open;
        });
    }

    private void compact() {
        use(open -> {
            try {
                room.takeOnBallast();
                if (garbage.isDue(open.tableBytes(), room.isShort())) {
                    open.compact();
                    room.look();
                }
            } catch (IOException | RocksDBException e) {
                // One that was cancelled or had no room harms nothing. Should RocksDB think otherwise, a write fails.
                if (Damage.isShownBy(e)) {
                    throw e;
                }
                LOG.debug("A compaction was given up.", e);
            }
            return open;
        });
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return use(open -> Optional.ofNullable(open.get(key))).orElse(null);
    }

    @Override
    public void scan(byte[] from, byte[] to, Visitor visitor) {
        use(open -> {
            open.scan(from, to, visitor);
            return open;
        });
    }

    @Override
    public void write(Changes changes) {
        use(open -> {
            open.write(changes);
            return open;
        });
        room.wrote(changes.addedBytes());
        garbage.add(changes.freedBytes());
    }

    @Override
    public Optional<String> shortage(long bytes) {
        return room.shortage(bytes);
    }

    @Override
    public StoreFailure damaged(String finding) {
        return fail(new Damage(finding));
    }

    @Override
    public Snapshot take() {
        try {
            return checkpoint();
        } catch (StoreFailure e) {
            throw ErrorCode.UNAVAILABLE.because(WaypostException.describe(e), e);
        }
    }

    private Snapshot checkpoint() {
        StoreFolder copy = new StoreFolder(folder.path().resolveSibling(SNAPSHOT + UUID.randomUUID()));
        use(open -> {
            open.checkpoint(copy.path());
            StoreFolder.keepPrivate(copy.path());
            return open;
        });
        copy.writeFormat();
        return new Copy(copy.path());
    }

    private record Copy(Path folder) implements Snapshot {

        @Override
        public void close() {
            try {
                new StoreFolder(folder).delete();
            } catch (IOException e) {
                LOG.warn("Could not delete {}. The next start will.", folder, e);
            }
        }
    }

    /** Those that a crash has left. */
    private void deleteSnapshots() throws IOException {
        new StoreFolder(requireNonNull(folder.path().getParent()))
                .files().stream()
                        .filter(other ->
                                other.getFileName().toString().matches(SNAPSHOT + "[\\p{XDigit}-]{36}(\\.tmp)?"))
                        .forEach(other -> new Copy(other).close());
    }

    void setReserve(long bytes) {
        room.setReserve(bytes);
    }

    StoreFolder folder() {
        return folder;
    }

    long freeBytes() {
        return room.free();
    }

    public List<String> problems() {
        return Optional.ofNullable(problem).or(() -> room.shortage(0)).stream().toList();
    }

    @Override
    public void close() {
        synchronized (this) {
            stopped = true;
            try {
                shut(problem == null);
            } catch (IOException | RocksDBException e) {
                LOG.warn("The store did not close cleanly, and will replay its log. {}", WaypostException.describe(e));
                reopen();
            }
        }
        watch.close();
        compactor.close();
    }
}
