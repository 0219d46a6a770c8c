package io.waypost.wire;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import java.util.Arrays;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Cuts a stream into frames. Whole frames are shown where they lie; only one that a read cuts short is copied, into an
 * array that grows with what has arrived and is never used again. For one thread at a time.
 */
public final class FrameSplitter {

    /** Takes the frames. */
    @ConsumerType
    public interface Sink {

        /** The largest length that the next frame may state. It is asked only about one that is too long for a login. */
        int longestFrame();

        /**
         * Shows a frame, from the first byte of its length.
         *
         * @param owned whether the array is exactly this frame, and the sink may keep it
         */
        void frame(byte[] bytes, int from, int to, boolean owned);
    }

    private static final int GROWTH = 4;

    private final Sink sink;
    private final byte[] lengthBytes = new byte[Frames.LENGTH_BYTES];
    private byte[] partial = lengthBytes;
    private int filled;
    private int expected;

    public FrameSplitter(Sink sink) {
        this.sink = sink;
    }

    /** The whole size of the frame that is under way, or 0 if none is or its length has not arrived. */
    public int partialSize() {
        return expected;
    }

    public void feed(byte[] bytes, int from, int to) {
        int at = filled > 0 ? resume(bytes, from, to) : from;
        while (to - at >= Frames.LENGTH_BYTES) {
            int size = sizeAt(bytes, at);
            if (size > to - at) {
                break;
            }
            sink.frame(bytes, at, at + size, false);
            at += size;
        }
        if (at < to) {
            resume(bytes, at, to);
        }
    }

    /** Adds to the partial frame, and returns the index of the first byte that is not part of it. */
    private int resume(byte[] bytes, int from, int to) {
        int at = from;
        if (expected == 0) {
            at = fill(bytes, at, Math.min(to - at, Frames.LENGTH_BYTES - filled));
            if (filled < Frames.LENGTH_BYTES) {
                return at;
            }
            expected = sizeAt(lengthBytes, 0);
        }
        at = fill(bytes, at, Math.min(to - at, expected - filled));
        if (filled == expected) {
            byte[] frame = partial;
            partial = lengthBytes;
            filled = 0;
            expected = 0;
            sink.frame(frame, 0, frame.length, true);
        }
        return at;
    }

    private int fill(byte[] bytes, int from, int length) {
        if (filled + length > partial.length) {
            partial = Arrays.copyOf(partial, (int)
                    Math.min(expected, Math.max(64 * 1024, (long) GROWTH * (filled + length))));
        }
        System.arraycopy(bytes, from, partial, filled, length);
        filled += length;
        return from + length;
    }

    private int sizeAt(byte[] bytes, int index) {
        int length = ByteReader.intAt(bytes, index);
        if (length == 0) {
            throw ErrorCode.PROTOCOL.because("A frame cannot be empty.");
        }
        int longest = length > Frames.LONGEST_BEFORE_LOGIN || length < 0 ? sink.longestFrame() : length;
        if (length < 0 || length > longest) {
            String hint = longest == Frames.LONGEST_BEFORE_LOGIN
                    ? "before login. Does the other end speak Waypost's protocol, and do both agree on ka or tls?"
                    : "that follows from maxMessageBytes.";
            throw ErrorCode.LIMIT.because("A frame of %d bytes is over the limit of %d %s"
                    .formatted(Integer.toUnsignedLong(length), longest, hint));
        }
        return Frames.LENGTH_BYTES + length;
    }
}
