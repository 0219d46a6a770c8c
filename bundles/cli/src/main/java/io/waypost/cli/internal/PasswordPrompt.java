package io.waypost.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import java.io.IOException;

/** Asks for a password on the controlling terminal. Java's own console is absent as soon as input or output is piped. */
final class PasswordPrompt {

    private static final String SCRIPT = """
            exec </dev/tty
            trap 'stty echo; echo >/dev/tty' EXIT
            trap 'exit 1' INT TERM
            stty -echo
            printf 'Password for %s: ' "$1" >/dev/tty
            IFS= read -r password && printf %s "$password"
            """;

    private PasswordPrompt() {}

    static String ask(String user) {
        try {
            Process prompt = new ProcessBuilder("sh", "-c", SCRIPT, "sh", user)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String password = new String(prompt.getInputStream().readAllBytes(), UTF_8);
            if (prompt.onExit().join().exitValue() != 0) {
                throw new IOException("No password was typed.");
            }
            return password;
        } catch (IOException e) {
            throw ErrorCode.CONFIGURATION.because(
                    "No password could be read from a terminal. Give --password-file, or set WAYPOST_PASSWORD.", e);
        }
    }
}
