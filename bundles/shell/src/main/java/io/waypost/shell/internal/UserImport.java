package io.waypost.shell.internal;

import io.waypost.cli.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Adds many users at once. */
@Command(
        name = "user-import",
        description = "Adds the users in a CSV file, all or none, and prints the passwords that it had to make up.",
        footerHeading = "%nExample file:%n",
        footer = {"  name,password,roles", "  sensor-7,,device", "  dashboard,correct-horse-battery,monitor application"
        })
final class UserImport implements InsideVerb {

    @Parameters(paramLabel = "FILE", description = "On the hub's machine.")
    private Path file = Path.of("");

    @Mixin
    private Report report = new Report();

    @Override
    public void runInside(ShellTerminal shell) throws IOException {
        List<UserTable.Row> rows = UserTable.read(shell.resolve(file));
        if (rows.size() > 10) {
            shell.note("Hashing %d passwords, a few each second...".formatted(rows.size()));
        }
        shell.services
                .accounts()
                .addUsers(rows.stream().map(UserTable.Row::user).toList());
        shell.note("Added %d users.".formatted(rows.size()));
        UserVerbs.noteIdleRoles(
                shell, rows.stream().flatMap(row -> row.user().roles().stream()).toList());
        List<Map<String, String>> made = rows.stream()
                .filter(UserTable.Row::random)
                .map(row ->
                        Map.of("name", row.user().name(), "password", row.user().password()))
                .toList();
        if (!made.isEmpty() || report.isJson()) {
            report.table(shell, made, "name", "password");
        }
    }
}
