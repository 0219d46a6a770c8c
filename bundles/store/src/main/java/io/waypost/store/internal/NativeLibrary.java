package io.waypost.store.internal;

import io.waypost.WaypostException;
import io.waypost.store.StoreFailure;
import io.waypost.store.StoreFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/** Loads RocksDB's native code. RocksDB itself would leave a copy of 17 MB behind each process that is killed. */
final class NativeLibrary {

    private NativeLibrary() {}

    static synchronized void load() throws IOException {
        Path folder = Files.createTempDirectory("waypost-rocksdb");
        try {
            NativeLibraryLoader.getInstance().loadLibrary(folder.toString());
            RocksDB.loadLibrary();
        } catch (LinkageError | RuntimeException e) {
            throw new StoreFailure("RocksDB's native library does not load on %s %s from %s: %s"
                    .formatted(
                            System.getProperty("os.name"),
                            System.getProperty("os.arch"),
                            folder.getParent(),
                            WaypostException.describe(e)));
        } finally {
            // Windows refuses while the library is loaded, and RocksDB deletes it at exit.
            for (Path file : new StoreFolder(folder).files()) {
                file.toFile().delete();
            }
            folder.toFile().delete();
        }
    }
}
