package io.waypost.shell.internal;

import io.waypost.cli.BackupLayout;
import io.waypost.cli.Consent;
import io.waypost.cli.Draft;
import io.waypost.cli.Progress;
import io.waypost.cli.Report;
import io.waypost.dispatcher.Snapshots;
import io.waypost.message.Message;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes everything that makes this hub what it is into one file. */
@Command(
        name = "backup",
        description =
                "Writes the running hub's data, users, rules, keys and settings to one file, for bin/waypost restore.",
        footerHeading = "%nExample:%n",
        footer = "  backup /var/backups/waypost.zip")
final class Backup implements InsideVerb {

    /** Where the hub listens just now means nothing on another machine. */
    private static final Pattern OWN_FILES = Pattern.compile(
            "(?!waypost-hub\\.addresses$)(waypost.*|io\\.waypost\\..*|org\\.apache\\.karaf\\.command\\.acl\\.waypost\\.cfg)");

    @Parameters(
            paramLabel = "FILE",
            description = "On the hub's machine. It holds secrets, so only its owner may read it.")
    private Path file = Path.of("");

    @Option(names = "--without-data", description = "Leaves out the queues and mailboxes.")
    private boolean withoutData;

    @Mixin
    private Consent consent = new Consent();

    private long written;

    @Override
    public void runInside(ShellTerminal shell) throws IOException {
        Path target = shell.resolve(file);
        if (Files.isRegularFile(target)) {
            consent.require(shell, "Replace %s?".formatted(target));
        }
        Path etc = shell.services.installation().etc().toAbsolutePath().normalize();
        Progress progress = new Progress(shell, "Written %d MiB so far...");
        try (Draft draft = new Draft(target);
                Snapshots.Snapshot data = withoutData ? null : snapshot(shell);
                ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(draft.out()))) {
            // The store's files are compressed already.
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (Path own : configuration(shell, etc)) {
                add(zip, BackupLayout.ETC + etc.relativize(own), own, progress);
            }
            for (Path stored : data == null ? List.<Path>of() : filesIn(data.folder())) {
                add(zip, BackupLayout.STORE + stored.getFileName(), stored, progress);
            }
            zip.putNextEntry(new ZipEntry(BackupLayout.END));
            zip.finish();
            zip.flush();
            draft.finish();
        }
        Report.println(shell, "The backup is in %s, and has %d KiB.".formatted(target, Files.size(target) >> 10));
    }

    private static Snapshots.Snapshot snapshot(ShellTerminal shell) {
        return shell.services
                .borrow(Snapshots.class, "The store is not running. Start it, or give --without-data.")
                .take();
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static Set<Path> configuration(ShellTerminal shell, Path etc) throws IOException {
        Set<Path> files = new TreeSet<>();
        filesIn(etc).stream()
                .filter(each -> OWN_FILES.matcher(each.getFileName().toString()).matches())
                .forEach(files::add);
        Message settings = shell.status(false).group("settings");
        for (String key : List.of("tlsCertificate", "tlsKey", "tlsClientCa")) {
            Path named = etc.resolve(settings.string(key)).normalize();
            if (Files.isRegularFile(named) && named.startsWith(etc)) {
                files.add(named);
            } else if (Files.isRegularFile(named)) {
                shell.note("%s (%s) is outside %s, and is not in the backup.".formatted(named, key, etc));
            }
        }
        return files;
    }

    private void add(ZipOutputStream zip, String name, Path source, Progress progress) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        written += Files.copy(source, zip);
        progress.show(written >> 20);
    }
}
