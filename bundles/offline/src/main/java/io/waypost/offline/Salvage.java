package io.waypost.offline;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.queue.QueueRepair;
import io.waypost.store.StoreFailure;
import io.waypost.store.StoreFolder;
import io.waypost.text.Printable;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Makes a store that opens out of one that does not. */
@Command(
        name = "salvage",
        description = {
            "Copies what can be read of a damaged store into a new one, and says what is lost. Stop the hub first.",
            "The new store takes the place of the damaged one, which is kept beside it, unchanged."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  salvage", "  salvage --directory /mnt/copy/waypost-data --to /srv/waypost-data"})
public final class Salvage implements Verb {

    @Option(
            names = "--directory",
            paramLabel = "FOLDER",
            description = "The data directory to read. Default: this installation's.")
    private @Nullable Path directory;

    @Option(
            names = "--to",
            paramLabel = "FOLDER",
            description = "Makes a new data directory there, and leaves the old one in its place.")
    private @Nullable Path destination;

    @Override
    public void run(Terminal terminal) throws IOException {
        try {
            salvage(terminal);
        } catch (StoreFailure e) {
            throw WaypostException.from(e, ErrorCode.FAILED);
        }
    }

    private void salvage(Terminal terminal) throws IOException {
        Home home = Home.ofThisProgram();
        StoreFolder damaged =
                directory == null ? home.storeBy(home.etc().resolve(Home.STORE_FILE)) : StoreFolder.of(directory, "");
        if (damaged.files().isEmpty()) {
            throw ErrorCode.NOT_FOUND.because("There is no store in %s.".formatted(damaged.path()));
        }
        if (damaged.isNewer()) {
            damaged.checkFormat();
        }
        if (directory == null) {
            home.checkStopped();
        }
        StoreFolder fresh = destination == null
                ? new StoreFolder(Home.beside(damaged, "salvaged"))
                : StoreFolder.of(destination, "");
        if (!fresh.files().isEmpty()) {
            throw ErrorCode.INVALID.because("There is a store in %s already.".formatted(fresh.path()));
        }
        List<String> remarks = new ArrayList<>();
        try (Closeable lock = damaged.lock()) {
            terminal.note("Reading %s...".formatted(damaged.path()));
            damaged.salvage(fresh, remarks::add, store -> QueueRepair.mend(store, remarks::add));
        } catch (IOException | RuntimeException e) {
            fresh.delete();
            throw e;
        }
        if (destination == null) {
            Path kept = Files.move(damaged.path(), Home.beside(damaged, "damaged"));
            Files.move(fresh.path(), damaged.path());
            remarks.add("The salvaged store is in place, and the hub can start. The damaged one is kept in %s."
                    .formatted(kept));
        } else {
            remarks.add("The salvaged store is in %s.".formatted(fresh.path()));
        }
        for (String remark : remarks) {
            Report.println(terminal, Printable.escape(remark));
        }
    }
}
