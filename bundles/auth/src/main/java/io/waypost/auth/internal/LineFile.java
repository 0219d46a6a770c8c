package io.waypost.auth.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.config.FileWatch;
import io.waypost.text.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file of one record a line, which both the operator and the hub edit. The hub's edits keep comments and order. A file
 * with a mistake changes nothing: the last good records stay in force. For one thread at a time.
 */
final class LineFile<T> {

    private static final Logger LOG = LoggerFactory.getLogger(LineFile.class);
    private static final Pattern PADDING = Pattern.compile("(?U)^\\s+|(?<!\\s)\\s+$");

    private record Line<T>(String text, @Nullable T value) {}

    private final Path path;
    private final Function<String, T> parser;
    private final Consumer<List<T>> check;
    private final FileWatch watch;
    private List<T> records = List.of();
    private boolean everRead;
    private volatile List<String> problems = List.of();

    /** A record's {@code toString} is its line. The check throws if the records do not fit together. */
    LineFile(Path path, Function<String, T> parser, Consumer<List<T>> check) {
        this.path = path;
        this.parser = parser;
        this.check = check;
        this.watch = new FileWatch(List.of(path));
        reload();
    }

    List<T> records() {
        return records;
    }

    /** Whether the file has been read without a mistake at least once. */
    boolean isUsable() {
        return everRead;
    }

    List<String> problems() {
        return problems;
    }

    /** Returns whether the records have changed. */
    boolean poll() {
        return watch.hasSettledOnChange() && reload();
    }

    private boolean reload() {
        try {
            List<T> read = values(read());
            boolean changed = !everRead || !read.equals(records);
            records = read;
            everRead = true;
            problems = List.of();
            return changed;
        } catch (WaypostException e) {
            problems = List.of(e.getMessage()
                    + (everRead
                            ? " The last good version stays in force."
                            : " Nothing is allowed until it is put right."));
            LOG.error(problems.getFirst());
            return false;
        }
    }

    /** Replaces each record by what the function returns, or drops it for null, and then appends the additions. */
    void edit(Function<T, @Nullable T> replacement, Function<List<T>, List<T>> additions) {
        List<Line<T>> lines = new ArrayList<>();
        for (Line<T> line : read()) {
            T replaced = line.value == null ? null : replacement.apply(line.value);
            if (Objects.equals(replaced, line.value)) {
                lines.add(line);
            } else if (replaced != null) {
                lines.add(new Line<>(replaced.toString(), replaced));
            }
        }
        additions.apply(values(lines)).forEach(added -> lines.add(new Line<>(added.toString(), added)));
        values(lines);
        TextFiles.writeSecret(path, lines.stream().map(line -> line.text + "\n").collect(Collectors.joining()));
        reload();
    }

    private List<T> values(List<Line<T>> lines) {
        List<T> values =
                lines.stream().map(Line::value).filter(Objects::nonNull).toList();
        check.accept(values);
        return values;
    }

    private List<Line<T>> read() {
        List<Line<T>> lines = new ArrayList<>();
        TextFiles.read(path).lines().forEach(text -> {
            String content = PADDING.matcher(text).replaceAll("");
            try {
                lines.add(
                        new Line<>(text, content.isEmpty() || content.startsWith("#") ? null : parser.apply(content)));
            } catch (WaypostException e) {
                throw ErrorCode.CONFIGURATION.because(
                        "%s, line %d: %s".formatted(path, lines.size() + 1, e.getMessage()));
            }
        });
        return lines;
    }
}
