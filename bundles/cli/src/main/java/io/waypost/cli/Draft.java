package io.waypost.cli;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A file that only its owner may read, and that takes its name only once it is whole and on disk. For one thread. */
public final class Draft implements Closeable {

    private final Path target;
    private final Path file;
    private final FileOutputStream out;

    public Draft(Path target) throws IOException {
        this.target = target;
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw ErrorCode.INVALID.because("%s is not an ordinary file.".formatted(target));
        }
        try {
            file = Files.createTempFile(target.toAbsolutePath().getParent(), ".waypost", ".tmp");
        } catch (IOException e) {
            throw ErrorCode.CONFIGURATION.because(
                    "Cannot write %s: %s."
                            .formatted(
                                    target,
                                    e instanceof NoSuchFileException
                                            ? "there is no such folder"
                                            : WaypostException.describe(e)),
                    e);
        }
        out = new FileOutputStream(file.toFile());
    }

    public OutputStream out() {
        return out;
    }

    public void finish() throws IOException {
        out.getFD().sync();
        Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        out.close();
        Files.deleteIfExists(file);
    }
}
