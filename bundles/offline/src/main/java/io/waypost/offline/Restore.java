package io.waypost.offline;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.BackupLayout;
import io.waypost.cli.Draft;
import io.waypost.cli.Progress;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.store.StoreFailure;
import io.waypost.store.StoreFolder;
import io.waypost.text.Printable;
import io.waypost.wire.Installation;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Brings back what {@code waypost:backup} wrote. */
@Command(
        name = "restore",
        description =
                "Brings a backup's data, users, rules, keys and settings into this installation, before its hub starts.",
        footerHeading = "%nExample:%n",
        footer = "  restore /var/backups/waypost.zip")
public final class Restore implements Verb {

    private static final Pattern ENTRY = Pattern.compile("store/[\\w.-]+|etc(/[^/\\\\]+)+");

    @Parameters(paramLabel = "FILE", description = "From waypost:backup.")
    private Path file = Path.of("");

    @Option(names = "--replace", description = "Also where a hub has run before. What it had is kept beside the store.")
    private boolean replace;

    @Option(
            names = "--directory",
            paramLabel = "FOLDER",
            description = "The data directory. Default: the one that the backup's settings name.")
    private @Nullable Path directory;

    /** Takes one entry of a backup. */
    private interface Unpacker {

        void unpack(String name, InputStream content) throws IOException;
    }

    @Override
    public void run(Terminal terminal) throws IOException {
        Home home = Home.ofThisProgram();
        home.checkStopped();
        Path staging = Files.createTempDirectory(home.base(), "restore");
        try {
            // The first pass checks every entry, and unpacks the settings, which say where the data goes.
            read(new Progress(terminal, "Checked %d files so far..."), (name, content) -> {
                if (name.startsWith(BackupLayout.ETC) || name.equals(BackupLayout.STORE + "FORMAT")) {
                    copy(content, staging.resolve(name));
                }
            });
            new StoreFolder(staging.resolve(BackupLayout.STORE)).checkFormat();
            install(terminal, home, staging);
        } catch (StoreFailure e) {
            throw WaypostException.from(e, ErrorCode.FAILED);
        } finally {
            try (Stream<Path> files = Files.walk(staging)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(each -> each.toFile().delete());
            }
        }
    }

    private void install(Terminal terminal, Home home, Path staging) throws IOException {
        Path etc = staging.resolve(BackupLayout.ETC);
        StoreFolder store =
                directory == null ? home.storeBy(etc.resolve(Home.STORE_FILE)) : StoreFolder.of(directory, "");
        boolean used = Files.exists(new Installation(home.etc()).users())
                || !store.files().isEmpty();
        if (used && !replace) {
            throw ErrorCode.FAILED.because(
                    "A hub has run here, and has users or data of its own. Nothing was changed. To set those aside, give --replace.");
        }
        Path aside = Home.beside(store, "replaced");
        if (Files.exists(staging.resolve(BackupLayout.STORE))) {
            installStore(terminal, store, aside);
        }
        List<Path> files;
        try (Stream<Path> all = Files.walk(etc)) {
            files = all.filter(Files::isRegularFile).toList();
        }
        for (Path restored : files) {
            Path target = home.etc().resolve(etc.relativize(restored));
            if (used && Files.exists(target)) {
                move(target, privateFolder(aside).resolve(staging.relativize(restored)));
            }
            move(restored, target);
        }
        Report.println(
                terminal,
                "Restored %s. The hub can start, with the listeners, name and key of the one that was backed up.%s"
                        .formatted(file, used ? " What was here is kept in %s.".formatted(aside) : ""));
    }

    private void installStore(Terminal terminal, StoreFolder store, Path aside) throws IOException {
        StoreFolder fresh = new StoreFolder(Home.beside(store, "restoring"));
        try (Closeable lock = fresh.lock()) {
            read(new Progress(terminal, "Restored %d files so far..."), (name, content) -> {
                if (name.startsWith(BackupLayout.STORE)) {
                    copy(content, fresh.path().resolve(name.substring(BackupLayout.STORE.length())));
                }
            });
            if (Files.exists(store.path())) {
                store.lock().close();
                move(store.path(), privateFolder(aside).resolve(BackupLayout.STORE));
            }
            Files.move(fresh.path(), store.path());
        } finally {
            fresh.delete();
        }
    }

    private static Path privateFolder(Path folder) throws IOException {
        StoreFolder.keepPrivate(Files.createDirectories(folder));
        return folder;
    }

    private static void move(Path from, Path to) throws IOException {
        Files.createDirectories(requireNonNull(to.getParent()));
        Files.move(from, to, StandardCopyOption.REPLACE_EXISTING);
    }

    private static void copy(InputStream content, Path target) throws IOException {
        Files.createDirectories(requireNonNull(target.getParent()));
        try (Draft draft = new Draft(target)) {
            content.transferTo(draft.out());
            draft.finish();
        }
    }

    /** Reading on checks each entry's checksum. */
    private void read(Progress progress, Unpacker unpacker) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            long count = 0;
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                String name = entry.getName();
                if (name.equals(BackupLayout.END) && count > 0) {
                    return;
                }
                if (!ENTRY.matcher(name).matches() || List.of(name.split("/")).contains("..")) {
                    throw unusable("it holds " + Printable.quote(name));
                }
                unpacker.unpack(name, zip);
                progress.show(++count);
            }
            throw unusable(count == 0 ? "it is not a ZIP file" : "its end is missing");
        } catch (ZipException | EOFException | NoSuchFileException e) {
            throw unusable(WaypostException.describe(e));
        }
    }

    private WaypostException unusable(String cause) {
        return ErrorCode.INVALID.because(
                "%s is not a whole backup that this Waypost can read: %s. Nothing was changed.".formatted(file, cause));
    }
}
