package io.waypost.text;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Reads the small text files that operators write, and replaces those that the hub keeps. */
public final class TextFiles {

    private TextFiles() {}

    /** Reads UTF-8, without the byte order mark that some editors add. */
    public static String read(Path file) {
        try {
            String text = Files.readString(file);
            if (text.indexOf('\0') >= 0) {
                throw new CharacterCodingException();
            }
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (IOException e) {
            throw ErrorCode.CONFIGURATION.because(
                    "Cannot read %s: %s.".formatted(file, WaypostException.describe(e)), e);
        }
    }

    /** Reads a password or key, which is the file's first line. */
    public static String readSecret(Path file) {
        return read(file)
                .lines()
                .findFirst()
                .filter(line -> !line.isEmpty())
                .orElseThrow(() -> ErrorCode.CONFIGURATION.because("The first line of %s is empty.".formatted(file)));
    }

    /** Replaces a file in one step, so that a reader or a crash sees the old text or the new. Anyone may read it. */
    public static void write(Path file, String text) {
        replace(file, text, false);
    }

    /** Like {@link #write}, for a file that only its owner may read. */
    public static void writeSecret(Path file, String text) {
        replace(file, text, true);
    }

    /** Adds to a file that is there, and returns once that is on disk. A crash may leave a part of it. */
    public static void append(Path file, String text) {
        try {
            Files.writeString(file, text, StandardOpenOption.APPEND, StandardOpenOption.SYNC);
        } catch (IOException e) {
            throw cannotWrite(file, e);
        }
    }

    private static WaypostException cannotWrite(Path file, IOException cause) {
        return ErrorCode.CONFIGURATION.because(
                "Cannot write %s: %s.".formatted(file, WaypostException.describe(cause)), cause);
    }

    private static void replace(Path file, String text, boolean secret) {
        try {
            // A temporary file is readable by its owner alone from the start.
            Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), ".waypost", ".tmp");
            try {
                Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                if (!secret) {
                    draft.toFile().setReadable(true, false);
                }
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw cannotWrite(file, e);
        }
    }
}
