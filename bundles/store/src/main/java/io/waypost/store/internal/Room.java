package io.waypost.store.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps room on the disk for deleting, which in RocksDB is writing. New data is refused while a reserve is still free.
 * Against other programs that fill the disk to its end there is a file of ballast to throw out. Any thread may call it.
 */
final class Room {

    private static final Logger LOG = LoggerFactory.getLogger(Room.class);
    private static final int BUFFERS_IN_RESERVE = 16;
    private static final int BUFFERS_IN_BALLAST = 3;
    private static final long LARGEST_BUFFER = 64 << 20;

    private final Path folder;
    private final Path ballast;
    private volatile long reserve;
    private volatile long free;
    private long writtenSinceLook;
    private boolean reportedShort;

    Room(Path folder, long reserve) {
        this.folder = folder;
        this.ballast = folder.resolve("BALLAST");
        this.reserve = reserve;
    }

    void setReserve(long bytes) {
        reserve = bytes;
    }

    long writeBufferBytes() {
        return Math.min(LARGEST_BUFFER, reserve / BUFFERS_IN_RESERVE);
    }

    long free() {
        return free;
    }

    synchronized void look() {
        free = folder.toFile().getUsableSpace();
        writtenSinceLook = 0;
        if (isShort() != reportedShort) {
            reportedShort = isShort();
            LOG.warn("{}", shortage(0).orElse("The disk of the store has room again."));
        }
    }

    synchronized void wrote(long bytes) {
        writtenSinceLook += bytes;
        if (writtenSinceLook > writeBufferBytes() / 4) {
            look();
        }
    }

    boolean isShort() {
        return free < reserve;
    }

    Optional<String> shortage(long moreBytes) {
        return free - moreBytes >= reserve
                ? Optional.empty()
                : Optional.of(
                        "The hub's disk has %d MiB free, and keeps %d MiB for consumers to drain (reserveBytes). Nothing new is stored until there is room."
                                .formatted(free >> 20, reserve >> 20));
    }

    /** For one thread. */
    void takeOnBallast() throws IOException {
        long bytes = BUFFERS_IN_BALLAST * writeBufferBytes();
        if (free - bytes < reserve || ballast.toFile().length() >= bytes) {
            return;
        }
        // A file system may compress zeros to nothing.
        byte[] block = new byte[256 * 1024];
        ThreadLocalRandom.current().nextBytes(block);
        try (OutputStream out = Files.newOutputStream(ballast)) {
            for (long written = 0; written < bytes; written += block.length) {
                out.write(block);
            }
        }
    }

    void dropBallastIfFull() throws IOException {
        look();
        if (free < BUFFERS_IN_BALLAST * writeBufferBytes()) {
            Files.deleteIfExists(ballast);
        }
    }
}
