package io.waypost.mqtt.internal.packet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.text.Utf8;
import java.util.Arrays;

/** Reads the fields of one packet where they lie. It is pointed anew at each, and is for one thread at a time. */
public final class PacketReader {

    private static final byte[] NOTHING = {};

    private byte[] array = NOTHING;
    private int position;
    private int limit;

    public PacketReader wrap(byte[] bytes, int from, int to) {
        array = bytes;
        position = from;
        limit = to;
        return this;
    }

    void release() {
        wrap(NOTHING, 0, 0);
    }

    public byte[] array() {
        return array;
    }

    public int position() {
        return position;
    }

    public int limit() {
        return limit;
    }

    public boolean hasMore() {
        return position < limit;
    }

    public void checkEnd() {
        if (hasMore()) {
            throw Reason.MALFORMED.because("A packet goes on after its last field.");
        }
    }

    /** Returns where those bytes start. */
    public int skip(int length) {
        if (length > limit - position) {
            throw Reason.MALFORMED.because("A field runs past the end of its packet.");
        }
        position += length;
        return position - length;
    }

    public int readByte() {
        return array[skip(1)] & 0xFF;
    }

    public int readShort() {
        return readByte() << Byte.SIZE | readByte();
    }

    public int readPacketId() {
        int id = readShort();
        if (id == 0) {
            throw Reason.PROTOCOL_ERROR.because("A packet identifier cannot be 0.");
        }
        return id;
    }

    public long readInt() {
        return (long) readShort() << Short.SIZE | readShort();
    }

    public int readVarint() {
        int value = 0;
        for (int shift = 0; shift < 28; shift += 7) {
            int next = readByte();
            value |= (next & 0x7F) << shift;
            if (next < 0x80 && (next > 0 || shift == 0)) {
                return value;
            }
            if (next == 0) {
                break;
            }
        }
        throw Reason.MALFORMED.because("A length has more bytes than it may or needs.");
    }

    public byte[] readBytes() {
        int from = skip(readShort());
        return Arrays.copyOfRange(array, from, position);
    }

    public String readText() {
        int from = skip(readShort());
        String text = new String(array, from, position - from, UTF_8);
        if (!Utf8.isValid(array, from, position) || text.indexOf(0) >= 0) {
            throw Reason.MALFORMED.because("A text is not UTF-8, or has U+0000 in it.");
        }
        return text;
    }
}
