package io.waypost.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.waypost.message.MessageJson;
import io.waypost.text.Printable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --json} option, and the output that it chooses between. A verb mixes it in. */
public final class Report {

    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    public boolean isJson() {
        return json;
    }

    /** Prints rows as a table of those columns, or whole as a JSON array. */
    public void table(
            Terminal terminal, List<? extends Map<String, ? extends @Nullable Object>> rows, String... columns)
            throws IOException {
        if (json) {
            json(terminal, rows);
            return;
        }
        List<List<String>> cells = new ArrayList<>();
        cells.add(Stream.of(columns)
                .map(column -> column.replaceAll("(?=\\p{Upper})", " ").toUpperCase(Locale.ROOT))
                .toList());
        rows.forEach(row -> cells.add(
                Stream.of(columns).map(column -> cell(row.get(column))).toList()));
        align(terminal, cells);
    }

    public static String cell(@Nullable Object value) {
        if (value instanceof Collection<?> list) {
            return list.stream().map(Report::cell).collect(Collectors.joining(", "));
        }
        if (value instanceof Map<?, ?> group) {
            return group.isEmpty() ? "" : Printable.escape(MessageJson.valueToText(group));
        }
        if (value instanceof Boolean truth) {
            return truth ? "yes" : "no";
        }
        return Printable.escape(Objects.toString(value, ""));
    }

    /** Pads each column but the last to its widest cell. */
    public static void align(Terminal terminal, List<List<String>> rows) throws IOException {
        int[] widths = new int[rows.getFirst().size()];
        rows.forEach(row -> Arrays.setAll(
                widths, column -> Math.max(widths[column], row.get(column).length())));
        println(
                terminal,
                rows.stream()
                        .map(row -> IntStream.range(0, widths.length)
                                .mapToObj(column -> row.get(column)
                                        + " "
                                                .repeat(widths[column]
                                                        - row.get(column).length()))
                                .collect(Collectors.joining("  "))
                                .stripTrailing())
                        .collect(Collectors.joining("\n")));
    }

    /** Prints anything that an attribute can hold. */
    public static void json(Terminal terminal, Object value) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (JsonGenerator generator = MessageJson.generator(text).useDefaultPrettyPrinter()) {
            MessageJson.writeValue(generator, value);
        }
        println(terminal, text.toString(UTF_8));
    }

    public static void println(Terminal terminal, String line) throws IOException {
        terminal.out().write((line + "\n").getBytes(UTF_8));
        terminal.out().flush();
    }
}
