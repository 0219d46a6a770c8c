package io.waypost.cli;

import io.waypost.ErrorCode;
import io.waypost.text.Printable;
import java.io.IOException;
import picocli.CommandLine.Option;

/** The {@code --yes} option of a verb that destroys something, and the question that it saves. A verb mixes it in. */
public final class Consent {

    @Option(
            names = {"-y", "--yes"},
            description = "Does not ask first.")
    private boolean given;

    public void require(Terminal terminal, String question) throws IOException {
        if (given) {
            return;
        }
        String answer = terminal.readLine(Printable.escape(question) + " [y/N] ")
                .orElseThrow(() -> ErrorCode.INVALID.because(
                        "%s No answer came, so nothing was changed. Give --yes to go ahead unasked."
                                .formatted(question)));
        if (!answer.strip().matches("(?i)y|yes")) {
            throw ErrorCode.FAILED.because("Nothing was changed.");
        }
    }
}
