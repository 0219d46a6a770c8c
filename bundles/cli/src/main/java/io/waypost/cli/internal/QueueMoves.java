package io.waypost.cli.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Consent;
import io.waypost.cli.Draft;
import io.waypost.cli.Progress;
import io.waypost.cli.Terminal;
import io.waypost.client.Hub;
import io.waypost.message.MessageLimits;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryJson;
import io.waypost.queued.QueueNames;
import io.waypost.wire.Frames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs that move messages between queues and files. */
public final class QueueMoves {

    private QueueMoves() {}

    private static boolean isStream(@Nullable Path file) {
        return file == null || file.toString().equals("-");
    }

    @Command(
            name = "queue-replay",
            description = "Moves a queue's dead letters back to its tail, each for the group that gave it up.",
            footerHeading = "%nExample:%n",
            footer = "  queue-replay thumbnails --where 'width = 64'")
    public static final class Replay extends QueueVerb {

        @Option(names = "--where", paramLabel = "FILTER", description = "Only the messages that match it.")
        private @Nullable String where;

        @Option(
                names = {"-n", "--count"},
                paramLabel = "N",
                description = "Only the oldest N.")
        private long count = Long.MAX_VALUE;

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            queue = QueueNames.sourceOf(queue);
            Progress progress = new Progress(terminal, "Replayed %d messages so far...");
            long moved = hub.queue(queue).replay(Sub.filterOf(where), count, progress::show);
            say(terminal, "Replayed %2$s to the queue %1$s.", messages(moved));
        }
    }

    @Command(
            name = "queue-export",
            description = "Writes a queue's messages as JSON Lines, oldest first, and changes nothing.",
            footerHeading = "%nExample:%n",
            footer = "  queue-export thumbnails thumbnails.jsonl")
    public static final class Export extends QueueVerb {

        @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "Default: standard output.")
        private @Nullable Path file;

        @Mixin
        private GroupOptions group = new GroupOptions();

        @Mixin
        private Consent consent = new Consent();

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            Stream<Entry> entries = group.of(queue).apply(hub).browse();
            if (isStream(file)) {
                write(terminal, terminal.out(), entries);
                return;
            }
            Path target = terminal.resolve(requireNonNull(file));
            if (Files.isRegularFile(target)) {
                consent.require(terminal, "Replace %s?".formatted(target));
            }
            try (Draft draft = new Draft(target)) {
                long count = write(terminal, draft.out(), entries);
                draft.finish();
                say(terminal, "Exported %2$s of the queue %1$s to %3$s.", messages(count), target);
            }
        }

        private static long write(Terminal terminal, OutputStream out, Stream<Entry> entries) throws IOException {
            Progress progress = new Progress(terminal, "Exported %d messages so far...");
            AtomicLong count = new AtomicLong();
            return new Printer(terminal, out, true).all(entries, (printer, entry) -> {
                printer.message(entry.message(), EntryJson.fieldsOf(entry));
                progress.show(count.incrementAndGet());
            });
        }
    }

    @Command(
            name = "queue-import",
            description =
                    "Adds exported messages to a queue's tail, in order, with their senders and times. It checks a whole file first.",
            footerHeading = "%nExample:%n",
            footer = "  queue-import thumbnails thumbnails.jsonl")
    public static final class Import extends QueueVerb {

        /** JSON may take six bytes for one, and holds some attributes twice. */
        private static final int GROWTH = 8;

        @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "Default: standard input.")
        private @Nullable Path file;

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            Path source = isStream(file) ? null : terminal.resolve(requireNonNull(file));
            if (file == null && queue.matches("(?i).*\\.jsonl?")) {
                throw ErrorCode.INVALID.because("Name the queue first, and then the file.");
            }
            Batcher<Entry> batches = new Batcher<>(hub.limits(), hub.queue(queue)::importAll);
            try {
                if (source != null && Files.isRegularFile(source)) {
                    read(terminal, source, hub.limits(), "Checked %d lines so far...", entry -> {});
                }
                read(
                        terminal,
                        source,
                        hub.limits(),
                        "Imported %d lines so far...",
                        entry -> batches.add(entry, entry.message().size()));
                batches.flush();
            } catch (WaypostException e) {
                String outcome = batches.confirmed() == 0
                        ? "Nothing is confirmed as imported."
                        : "Only the first %d are confirmed as imported.".formatted(batches.confirmed());
                throw e.code().because(e.getMessage() + " " + outcome, e);
            }
            say(terminal, "Imported %2$s to the queue %1$s.", messages(batches.confirmed()));
        }

        private static void read(
                Terminal terminal, @Nullable Path source, MessageLimits limits, String sentence, Consumer<Entry> action)
                throws IOException {
            Progress progress = new Progress(terminal, sentence);
            try (InputStream opened = source == null ? null : open(source)) {
                Lines lines = new Lines(opened == null ? terminal.in() : opened, (int)
                        Math.min(Integer.MAX_VALUE / 2, (long) GROWTH * limits.bytes() + Frames.BEYOND_MESSAGE));
                for (Optional<Entry> next = next(lines, limits); next.isPresent(); next = next(lines, limits)) {
                    action.accept(next.get());
                    progress.show(lines.number());
                }
            }
        }

        private static InputStream open(Path source) {
            try {
                return Files.newInputStream(source);
            } catch (IOException e) {
                throw ErrorCode.INVALID.because(
                        "Cannot read %s: %s.".formatted(source, WaypostException.describe(e)), e);
            }
        }

        private static Optional<Entry> next(Lines lines, MessageLimits limits) throws IOException {
            try {
                return Optional.ofNullable(lines.nextFilled()).map(line -> EntryJson.read(line, limits));
            } catch (WaypostException e) {
                throw (e.code() == ErrorCode.PROTOCOL ? ErrorCode.INVALID : e.code())
                        .because("Line %d: %s".formatted(lines.number(), e.getMessage()), e);
            }
        }
    }
}
