package io.waypost.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A reusable cursor over part of an array. Reading past its end is a protocol error. For one thread at a time. */
public final class ByteReader {

    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private static final byte[] NOTHING = {};

    private byte[] array = NOTHING;
    private int position;
    private int limit;

    public static ByteReader of(byte[] bytes) {
        return new ByteReader().wrap(bytes, 0, bytes.length);
    }

    public static int intAt(byte[] bytes, int index) {
        return (int) INT.get(bytes, index);
    }

    public static long longAt(byte[] bytes, int index) {
        return (long) LONG.get(bytes, index);
    }

    /** Storing a reference costs a barrier of the collector's, and most calls are for the next frame in the same array. */
    @SuppressWarnings("ReferenceEquality")
    public ByteReader wrap(byte[] bytes, int from, int to) {
        if (array != bytes) {
            array = bytes;
        }
        position = from;
        limit = to;
        return this;
    }

    /** Lets go of the array, which may be large. */
    public void release() {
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

    public int remaining() {
        return limit - position;
    }

    /** Passes over bytes and returns where they start. */
    public int skip(int length) {
        if (length > limit - position) {
            throw ErrorCode.PROTOCOL.because("A field runs past the end of its frame.");
        }
        position += length;
        return position - length;
    }

    public int readByte() {
        return array[skip(1)] & 0xFF;
    }

    public int readInt() {
        return intAt(array, skip(Integer.BYTES));
    }

    public long readLong() {
        return longAt(array, skip(Long.BYTES));
    }

    /** Reads a number from 0 to 2^31 - 1, seven bits a byte, lowest first. */
    public int readVarint() {
        int value = 0;
        for (int shift = 0; shift < 28; shift += 7) {
            int next = readByte();
            value |= (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        int last = readByte();
        if (last > 7) {
            throw ErrorCode.PROTOCOL.because("A number is larger than 2^31 - 1.");
        }
        return value | last << 28;
    }

    /** Passes over a length and that many bytes, and returns where those start. */
    public int skipSized() {
        return skip(readVarint());
    }

    public byte[] readSized() {
        int from = skipSized();
        return Arrays.copyOfRange(array, from, position);
    }

    public String readText() {
        int from = skipSized();
        return new String(array, from, position - from, UTF_8);
    }

    public byte[] readRest() {
        return Arrays.copyOfRange(array, skip(remaining()), limit);
    }
}
