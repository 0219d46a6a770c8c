package io.waypost.bytes;

import io.waypost.text.Utf8;
import java.util.Arrays;

/** A growing array that is written at its end. For one thread at a time. */
public final class ByteWriter {

    private byte[] array;
    private int size;

    public ByteWriter() {
        this(64);
    }

    public ByteWriter(int capacity) {
        array = new byte[capacity];
    }

    /** The array as it is now; a later write may replace it. */
    public byte[] array() {
        return array;
    }

    public int size() {
        return size;
    }

    public ByteWriter clear() {
        size = 0;
        return this;
    }

    /** Returns exactly what was written, which is the array itself if that is full. */
    public byte[] toArray() {
        return size == array.length ? array : Arrays.copyOf(array, size);
    }

    public ByteWriter writeByte(int value) {
        int at = extend(1);
        array[at] = (byte) value;
        return this;
    }

    public ByteWriter writeInt(int value) {
        setInt(extend(Integer.BYTES), value);
        return this;
    }

    public void setInt(int index, int value) {
        ByteReader.INT.set(array, index, value);
    }

    public ByteWriter writeLong(long value) {
        int at = extend(Long.BYTES);
        ByteReader.LONG.set(array, at, value);
        return this;
    }

    public ByteWriter writeVarint(int value) {
        int rest = value;
        while (rest >= 0x80) {
            writeByte(rest | 0x80);
            rest >>>= 7;
        }
        return writeByte(rest);
    }

    public static int varintSize(int value) {
        return (38 - Integer.numberOfLeadingZeros(value | 1)) / 7;
    }

    public ByteWriter write(byte[] bytes) {
        return write(bytes, 0, bytes.length);
    }

    public ByteWriter write(byte[] bytes, int from, int to) {
        int at = extend(to - from);
        System.arraycopy(bytes, from, array, at, to - from);
        return this;
    }

    public ByteWriter writeSized(byte[] bytes) {
        return writeVarint(bytes.length).write(bytes);
    }

    public ByteWriter writeText(String text) {
        return writeSized(Utf8.encode(text));
    }

    private int extend(int length) {
        if (length > array.length - size) {
            array = Arrays.copyOf(array, Math.max(Math.addExact(size, length), array.length * 2));
        }
        size += length;
        return size - length;
    }
}
