package io.waypost.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into lines of bytes. A line ends with LF or CRLF, and a UTF-8 byte order mark is not part of the first.
 * A line is handed over as soon as it is complete.
 */
public final class Lines {

    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private final InputStream in;
    private final int longest;
    private final byte[] buffer = new byte[64 * 1024];
    private final ByteWriter line = new ByteWriter();
    private int position;
    private int limit;
    private long number;

    public Lines(InputStream in, int longest) {
        this.in = in;
        this.longest = longest;
    }

    /** The line that was read last, or is being read, counted from 1. */
    long number() {
        return number;
    }

    /** Returns null at the end. */
    public byte @Nullable [] next() throws IOException {
        number++;
        line.clear();
        while (position < limit || refill()) {
            int start = position;
            while (position < limit && buffer[position] != '\n') {
                position++;
            }
            line.write(buffer, start, position);
            if (line.size() > longest + BYTE_ORDER_MARK.length + 1) {
                throw ErrorCode.LIMIT.because(
                        "It is longer than the limit of %d bytes (maxMessageBytes).".formatted(longest));
            }
            if (position < limit) {
                position++;
                return finish();
            }
        }
        return line.size() > start() ? finish() : null;
    }

    /** Passes over blank lines. */
    byte @Nullable [] nextFilled() throws IOException {
        byte[] next = next();
        while (next != null && isBlank(next)) {
            next = next();
        }
        return next;
    }

    private static boolean isBlank(byte[] bytes) {
        return IntStream.range(0, bytes.length).allMatch(i -> bytes[i] >= 0 && Character.isWhitespace(bytes[i]));
    }

    /** Whether another line has arrived whole, and is not blank. */
    boolean isReady() {
        boolean filled = false;
        for (int i = position; i < limit; i++) {
            if (buffer[i] == '\n' && filled) {
                return true;
            }
            filled |= buffer[i] < 0 || buffer[i] > ' ';
        }
        return false;
    }

    private boolean refill() throws IOException {
        position = 0;
        limit = Math.max(0, in.read(buffer));
        return limit > 0;
    }

    private int start() {
        int length = BYTE_ORDER_MARK.length;
        return number == 1
                        && line.size() >= length
                        && Arrays.equals(line.array(), 0, length, BYTE_ORDER_MARK, 0, length)
                ? length
                : 0;
    }

    private byte[] finish() {
        byte[] bytes = line.array();
        int end = line.size();
        if (number == 1 && end >= 2 && ((bytes[0] == -1 && bytes[1] == -2) || (bytes[0] == -2 && bytes[1] == -1))) {
            throw ErrorCode.INVALID.because("The input is UTF-16. Save it as UTF-8.");
        }
        return Arrays.copyOfRange(bytes, start(), end > start() && bytes[end - 1] == '\r' ? end - 1 : end);
    }
}
