package io.waypost.shell.internal;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.auth.AccountNames;
import io.waypost.auth.Accounts;
import io.waypost.text.Printable;
import io.waypost.text.TextFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads users from CSV as spreadsheets save it. The header names the columns, and shows what separates them. */
final class UserTable {

    /** A user to add, and whether its password was made up for want of one. */
    record Row(Accounts.NewUser user, boolean random) {}

    private static final List<String> COLUMNS = List.of("name", "password", "roles");

    private final Map<String, Integer> columns = new HashMap<>();
    private final Map<String, Row> rows = new LinkedHashMap<>();

    private UserTable() {}

    static List<Row> read(Path file) {
        String text = TextFiles.read(file);
        String header = text.lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .findFirst()
                .orElse("");
        char separator = (char) header.strip()
                .chars()
                .filter(character -> ",;\t".indexOf(character) >= 0)
                .findFirst()
                .orElse(',');
        UserTable table = new UserTable();
        long line = 1;
        try {
            for (CsvRecord record : CsvReader.builder()
                    .fieldSeparator(separator)
                    .commentStrategy(CommentStrategy.SKIP)
                    .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .ofCsvRecord(text)) {
                line = record.getStartingLineNumber();
                table.add(record.getFields());
            }
        } catch (WaypostException e) {
            throw ErrorCode.INVALID.because("%s, line %d: %s No user was added.".formatted(file, line, e.getMessage()));
        } catch (CsvParseException e) {
            // Its message may quote a password.
            throw ErrorCode.INVALID.because(
                    "%s, after line %d: a quoted field is malformed. No user was added.".formatted(file, line));
        }
        if (table.rows.isEmpty()) {
            throw ErrorCode.INVALID.because("%s holds no users.".formatted(file));
        }
        return List.copyOf(table.rows.values());
    }

    private void add(List<String> fields) {
        if (fields.stream().allMatch(String::isBlank)) {
            return;
        }
        if (columns.isEmpty()) {
            readHeader(fields);
            return;
        }
        for (int i = 0; i < fields.size(); i++) {
            if (!columns.containsValue(i) && !fields.get(i).isBlank()) {
                throw ErrorCode.INVALID.because(
                        "It has more fields than the header. Put spaces between roles, and quote a field that holds the separator.");
            }
        }
        String password = field(fields, "password");
        if (!password.isBlank()
                && (!password.equals(password.strip()) || password.lines().count() > 1)) {
            throw ErrorCode.INVALID.because(
                    "The password starts or ends with a space, or runs over several lines. Remove that, or close its quotes.");
        }
        Set<String> roles = Stream.of(field(fields, "roles").split("(?U)[\\s,;]+"))
                .filter(role -> !role.isEmpty())
                .collect(Collectors.toSet());
        Accounts.NewUser user = new Accounts.NewUser(
                field(fields, "name").strip(), password.isBlank() ? AccountNames.randomPassword() : password, roles);
        if (rows.put(user.name(), new Row(user, password.isBlank())) != null) {
            throw ErrorCode.INVALID.because("User %s is in the file twice.".formatted(Printable.quote(user.name())));
        }
    }

    private void readHeader(List<String> fields) {
        for (int i = 0; i < fields.size(); i++) {
            String column = fields.get(i)
                    .strip()
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("^user(name)?$", "name")
                    .replaceAll("^role$", "roles");
            if (!column.isEmpty() && (!COLUMNS.contains(column) || columns.put(column, i) != null)) {
                throw badHeader();
            }
        }
        if (!columns.containsKey("name")) {
            throw badHeader();
        }
    }

    /** It does not quote the line, which may be a user with a password. */
    private static WaypostException badHeader() {
        return ErrorCode.INVALID.because(
                "The first line must name the columns: name, and if wanted password and roles.");
    }

    private String field(List<String> fields, String column) {
        int index = columns.getOrDefault(column, fields.size());
        return index < fields.size() ? fields.get(index) : "";
    }
}
