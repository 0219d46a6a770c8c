package io.waypost.shell.internal;

import io.waypost.ErrorCode;
import io.waypost.auth.AccountNames;
import io.waypost.cli.Report;
import io.waypost.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a new password comes from. It is never an argument, which would put it in the shell's history. */
final class PasswordOptions {

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "Takes the password from the first line of a file.")
    private @Nullable Path file;

    @Option(names = "--ask", description = "Asks for the password.")
    private boolean ask;

    private boolean isRandom() {
        return file == null && !ask;
    }

    String obtain(ShellTerminal shell) throws IOException {
        if (file != null) {
            return TextFiles.readSecret(shell.resolve(file));
        }
        if (!ask) {
            return AccountNames.randomPassword();
        }
        String password = shell.askSecret("Password: ");
        if (!password.equals(shell.askSecret("Again: "))) {
            throw ErrorCode.INVALID.because("The two passwords differ. Nothing was changed.");
        }
        return password;
    }

    /** Says what was done, with the password if nobody knows it yet. */
    void announce(ShellTerminal shell, Report report, String done, String user, String password) throws IOException {
        if (report.isJson()) {
            Report.json(
                    shell,
                    new TreeMap<>(isRandom() ? Map.of("user", user, "password", password) : Map.of("user", user)));
        } else {
            Report.println(shell, isRandom() ? done + " The password is shown only now.\nPassword: " + password : done);
        }
    }
}
