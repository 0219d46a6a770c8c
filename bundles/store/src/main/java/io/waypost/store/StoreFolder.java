package io.waypost.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.waypost.store.internal.Salvager;
import io.waypost.text.TextFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The folder that a store lives in, for programs that work on it while no hub does. */
public record StoreFolder(Path path) {

    /** The version of everything in the folder, the queues' keys and values included. */
    public static final int FORMAT = 1;

    public static final String DEFAULT_DIRECTORY = "waypost-data";

    private static final String FORMAT_FILE = "FORMAT";
    private static final String LOCK_FILE = "IN-USE";
    private static final Pattern FORMAT_TEXT = Pattern.compile("waypost-store (\\d{1,9})\\s*");

    /** {@code directory} is the setting of that name. */
    public static StoreFolder of(Path karafBase, String directory) {
        return new StoreFolder(
                karafBase.resolve(directory).resolve("store").toAbsolutePath().normalize());
    }

    /** Fails, having touched nothing, if it holds anything but a store that this version can open. */
    public void checkFormat() throws IOException {
        Path file = path.resolve(FORMAT_FILE);
        if (Files.notExists(file)) {
            if (files().stream()
                    .anyMatch(other -> other.getFileName().toString().matches("CURRENT|\\d+\\.(sst|log)"))) {
                throw new StoreFailure("%s is missing, so the format of the store is unknown.".formatted(file));
            }
            return;
        }
        Matcher text = FORMAT_TEXT.matcher(Files.readString(file, ISO_8859_1));
        if (!text.matches()) {
            throw new StoreFailure("%s does not name a format of the store.".formatted(file));
        }
        if (Integer.parseInt(text.group(1)) > FORMAT) {
            throw new StoreFailure(
                    "The store in %s has format %s, and this Waypost knows only up to %d. It has not been touched. Use the newer Waypost that wrote it."
                            .formatted(path, text.group(1), FORMAT));
        }
    }

    /** Whether its format is known to be beyond this version. */
    public boolean isNewer() throws IOException {
        Path file = path.resolve(FORMAT_FILE);
        Matcher text = FORMAT_TEXT.matcher(Files.exists(file) ? Files.readString(file, ISO_8859_1) : "");
        return text.matches() && Integer.parseInt(text.group(1)) > FORMAT;
    }

    public void writeFormat() {
        if (Files.notExists(path.resolve(FORMAT_FILE))) {
            TextFiles.write(path.resolve(FORMAT_FILE), "waypost-store " + FORMAT + "\n");
        }
    }

    /** Makes the folder if need be, for its owner alone, and keeps every other program out until the result is closed. */
    public Closeable lock() throws IOException {
        if (Files.notExists(path)) {
            Path directory = requireNonNull(path.getParent());
            if (Files.notExists(directory)) {
                keepPrivate(Files.createDirectories(directory));
            }
            keepPrivate(Files.createDirectories(path));
        }
        FileChannel channel =
                FileChannel.open(path.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() == null) {
                throw new OverlappingFileLockException();
            }
            return channel;
        } catch (OverlappingFileLockException e) {
            channel.close();
            throw new StoreFailure(
                    "Another hub has the store in %s open. Stop that hub, or give each its own directory in etc/io.waypost.store.cfg."
                            .formatted(path));
        }
    }

    public static void keepPrivate(Path folder) throws IOException {
        if (Files.getFileStore(folder).supportsFileAttributeView("posix")) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        }
    }

    /** By name. */
    public List<Path> files() throws IOException {
        if (Files.notExists(path)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.sorted().toList();
        }
    }

    /** RocksDB numbers its files, and these come lowest first. */
    public List<Path> filesEndingIn(String ending) throws IOException {
        return files().stream()
                .filter(file -> file.getFileName().toString().matches("\\d+" + Pattern.quote(ending)))
                .sorted(Comparator.comparingInt(file -> file.toString().length()))
                .toList();
    }

    public void delete() throws IOException {
        for (Path file : files()) {
            Files.delete(file);
        }
        Files.deleteIfExists(path);
    }

    /**
     * Copies what can be read of this store into a new one, and changes nothing here.
     *
     * @param remarks is told of each piece of damage, in a sentence
     * @param mend is given the new store, to make its content agree with itself
     */
    public void salvage(StoreFolder target, Consumer<String> remarks, Consumer<Store> mend) throws IOException {
        new Salvager(this, target, remarks).run(mend);
    }
}
