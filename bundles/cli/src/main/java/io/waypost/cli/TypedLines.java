package io.waypost.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.cli.internal.Lines;
import io.waypost.text.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** The lines that answer a {@link Terminal}'s prompts. For one thread. */
public final class TypedLines {

    private static final int LONGEST = 1 << 20;

    private final Lines lines;

    public TypedLines(InputStream in) {
        lines = new Lines(in, LONGEST);
    }

    /** There is none at the end. */
    public Optional<String> next() throws IOException {
        byte[] line = lines.next();
        if (line != null && !Utf8.isValid(line, 0, line.length)) {
            throw ErrorCode.INVALID.because("The input is not UTF-8 text.");
        }
        return Optional.ofNullable(line).map(bytes -> new String(bytes, UTF_8));
    }
}
