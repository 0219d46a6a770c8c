package io.waypost.offline;

import io.waypost.ErrorCode;
import io.waypost.store.StoreFolder;
import io.waypost.text.Printable;
import io.waypost.text.TextFiles;
import java.io.IOException;
import java.io.StringReader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Properties;

/** The folders of an installation, as {@code bin/waypost} names them. */
record Home(Path base, Path etc) {

    static final String STORE_FILE = "io.waypost.store.cfg";

    static Home ofThisProgram() {
        return new Home(
                Path.of(System.getProperty("waypost.base", "."))
                        .toAbsolutePath()
                        .normalize(),
                Path.of(System.getProperty("waypost.etc", "etc"))
                        .toAbsolutePath()
                        .normalize());
    }

    /** Where that copy of the store's settings would have it. */
    StoreFolder storeBy(Path settings) throws IOException {
        Properties properties = new Properties();
        if (Files.exists(settings)) {
            properties.load(new StringReader(TextFiles.read(settings)));
        }
        String directory = properties
                .getProperty("directory", StoreFolder.DEFAULT_DIRECTORY)
                .strip()
                .replace("${karaf.base}", base.toString())
                .replace("${karaf.home}", base.toString());
        if (directory.contains("${")) {
            throw ErrorCode.CONFIGURATION.because(
                    "In etc/%s the directory is %s, and only Karaf knows that variable. Name the folder with --directory."
                            .formatted(STORE_FILE, Printable.quote(directory)));
        }
        return StoreFolder.of(base, directory);
    }

    /** Karaf locks a file for as long as it runs. */
    void checkStopped() throws IOException {
        Path lock = base.resolve("lock");
        if (Files.exists(lock)) {
            try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.WRITE)) {
                if (channel.tryLock() == null) {
                    throw ErrorCode.FAILED.because(
                            "The hub in %s is running. Stop it with bin/stop. Nothing was changed.".formatted(base));
                }
            }
        }
    }

    /** A name beside the store that says when it was made. */
    static Path beside(StoreFolder store, String what) {
        String stem = what + "-" + Instant.now().toString().replaceAll("[:-]|\\.\\d+", "");
        Path path = store.path().resolveSibling(stem);
        for (int next = 2; Files.exists(path); next++) {
            path = store.path().resolveSibling(stem + "-" + next);
        }
        return path;
    }
}
