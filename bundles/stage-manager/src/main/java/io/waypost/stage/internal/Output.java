package io.waypost.stage.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The last lines that a worker has written, numbered from its first. For one thread at a time. */
final class Output {

    private static final int LINES_KEPT = 1000;

    /** A longer line is cut, and its rest dropped. */
    private static final int LONGEST_LINE = 1000;

    /** Room to find a secret that lies across the cut. */
    private static final int MARGIN = 100;

    private final Deque<String> lines = new ArrayDeque<>();
    private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
    private long count;

    /** The secret is blanked, so that reading a worker's output does not hand over its login. */
    void add(byte[] bytes, String secret) {
        for (byte next : bytes) {
            if (next == '\n') {
                endLine(secret);
            } else if (partial.size() < LONGEST_LINE + MARGIN) {
                partial.write(next);
            }
        }
    }

    /** Keeps a last line that has no line break. */
    void finish(String secret) {
        if (partial.size() > 0) {
            endLine(secret);
        }
    }

    private void endLine(String secret) {
        byte[] bytes = partial.toString(ISO_8859_1)
                .replace(secret, "*".repeat(secret.length()))
                .getBytes(ISO_8859_1);
        partial.reset();
        String line = new String(bytes, 0, Math.min(bytes.length, LONGEST_LINE), UTF_8);
        lines.add(bytes.length > LONGEST_LINE ? line + "..." : line.replaceFirst("\r$", ""));
        count++;
        if (lines.size() > LINES_KEPT) {
            lines.remove();
        }
    }

    long count() {
        return count;
    }

    /** Those that are still kept, after that many. */
    List<String> after(long seen) {
        return lines.stream().skip(Math.max(0, seen - (count - lines.size()))).toList();
    }
}
