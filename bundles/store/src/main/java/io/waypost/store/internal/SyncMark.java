package io.waypost.store.internal;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * How far the store is known to have been synced, kept beside RocksDB's files. RocksDB alone cannot tell a log that a crash
 * cut short from one that has lost confirmed records. A loss of power can leave the mark a second behind, but never ahead.
 * For one thread at a time.
 *
 * <pre>
 * SYNCED = beforeLast:i64  last:i64  crc32c:i32        RocksDB's sequence numbers around the last synced write
 * </pre>
 */
final class SyncMark implements Closeable {

    static final String FILE = "SYNCED";

    private static final int NUMBER_BYTES = 2 * Long.BYTES;

    private final RandomAccessFile file;

    /** The sequence numbers that a store must have reached. */
    record Reading(long beforeLast, long last) {}

    SyncMark(Path folder) throws IOException {
        file = new RandomAccessFile(folder.resolve(FILE).toFile(), "rw");
    }

    /** Returns nothing if the mark itself is damaged. */
    static Optional<Reading> read(Path folder) throws IOException {
        byte[] bytes = Files.exists(folder.resolve(FILE)) ? Files.readAllBytes(folder.resolve(FILE)) : new byte[0];
        if (bytes.length == 0) {
            return Optional.of(new Reading(0, 0));
        }
        return bytes.length == NUMBER_BYTES + Integer.BYTES && ByteReader.intAt(bytes, NUMBER_BYTES) == checksum(bytes)
                ? Optional.of(new Reading(ByteReader.longAt(bytes, 0), ByteReader.longAt(bytes, Long.BYTES)))
                : Optional.empty();
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, NUMBER_BYTES);
        return (int) crc.getValue();
    }

    void set(long beforeLast, long last) throws IOException {
        ByteWriter out = new ByteWriter(NUMBER_BYTES + Integer.BYTES)
                .writeLong(beforeLast)
                .writeLong(last);
        file.seek(0);
        file.write(out.writeInt(checksum(out.array())).array());
    }

    /** Another thread may call it. */
    void sync() throws IOException {
        file.getFD().sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
