package io.waypost.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;

/** Strict UTF-8: text that would be altered on the way is refused instead. */
public final class Utf8 {

    private Utf8() {}

    public static byte[] encode(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (!UTF_8.newEncoder().canEncode(text)) {
                    throw ErrorCode.INVALID.because("Text holds half of a surrogate pair, which UTF-8 cannot carry.");
                }
                break;
            }
        }
        return text.getBytes(UTF_8);
    }

    /** Allocates nothing for ASCII. */
    public static boolean isValid(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            if (bytes[i] < 0) {
                return !UTF_8.newDecoder()
                        .decode(ByteBuffer.wrap(bytes, i, to - i), CharBuffer.allocate(to - i), true)
                        .isError();
            }
        }
        return true;
    }
}
