package io.waypost.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;

/**
 * A valid topic that lies in someone else's array, such as a read buffer. One instance is pointed at topic after topic,
 * so that routing allocates nothing. For one thread at a time.
 */
public final class TopicName {

    private static final byte[] NOTHING = {};
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

    final Level probe = new Level();
    byte[] bytes = NOTHING;
    int from;
    int to;

    public static TopicName of(String topic) {
        byte[] bytes = Utf8.encode(topic);
        return new TopicName().pointAt(bytes, 0, bytes.length);
    }

    /** Checks a topic and returns its bytes. */
    public static byte[] encode(String topic) {
        byte[] bytes = Utf8.encode(topic);
        check(bytes, 0, bytes.length);
        return bytes;
    }

    public static void checkLength(int length, int limit) {
        if (length > limit) {
            throw ErrorCode.LIMIT.because(
                    "A topic of %d bytes is over the limit of %d (maxTopicBytes).".formatted(length, limit));
        }
    }

    /** Fails if those bytes are not a topic. */
    public TopicName pointAt(byte[] array, int start, int end) {
        check(array, start, end);
        bytes = array;
        from = start;
        to = end;
        return this;
    }

    /** Lets go of the array, which may be large. */
    public void release() {
        bytes = NOTHING;
        from = 0;
        to = 0;
        probe.pointAt(NOTHING, 0, 0);
    }

    private static void check(byte[] bytes, int from, int to) {
        if (from == to) {
            throw ErrorCode.INVALID.because("A topic cannot be empty.");
        }
        if (to - from >= Long.BYTES && isPlain(bytes, from, to)) {
            return;
        }
        boolean ascii = true;
        for (int i = from; i < to; i++) {
            byte next = bytes[i];
            if (next <= '+') {
                if (next == '+' || next == '#') {
                    throw invalid(bytes, from, to, "+ and # are for subscribing");
                }
                if (next == 0) {
                    throw invalid(bytes, from, to, "it holds a NUL character");
                }
                ascii &= next > 0;
            }
        }
        if (!ascii && !Utf8.isValid(bytes, from, to)) {
            throw invalid(bytes, from, to, "it is not UTF-8");
        }
    }

    /** Whether every byte is ASCII and comes after the plus. Taking one more than that from a lesser byte sets its top bit. */
    private static boolean isPlain(byte[] bytes, int from, int to) {
        long topBits = 0;
        for (int i = from; i < to; i += Long.BYTES) {
            long word = ByteReader.longAt(bytes, Math.min(i, to - Long.BYTES));
            topBits |= word | (word - EACH_BYTE * ('+' + 1));
        }
        return (topBits & (EACH_BYTE << 7)) == 0;
    }

    private static WaypostException invalid(byte[] bytes, int from, int to, String cause) {
        String shown = Printable.quote(new String(bytes, from, to - from, UTF_8));
        return ErrorCode.INVALID.because("%s is not a topic: %s.".formatted(shown, cause));
    }

    /** Whether it starts with {@code $}, as the hub's own topics do. A wildcard in the first level does not match those. */
    public boolean isReserved() {
        return bytes[from] == '$';
    }

    @Override
    public String toString() {
        return new String(bytes, from, to - from, UTF_8);
    }
}
