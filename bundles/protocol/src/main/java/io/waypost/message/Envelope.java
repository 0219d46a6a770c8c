package io.waypost.message;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.text.Utf8;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The optional fields beside a message's attributes. A reader skips a tag that it does not know, and a hub passes it on.
 *
 * <pre>
 * envelope = { tag:varint  length:varint  value }
 * </pre>
 */
final class Envelope {

    static final int CONTENT_TYPE = 1;
    static final int CORRELATION = 2;
    static final int REPLY_TO = 3;

    private Envelope() {}

    static byte[] encode(SortedMap<Integer, byte[]> fields) {
        ByteWriter out = new ByteWriter();
        fields.forEach((tag, value) -> out.writeVarint(tag).writeSized(value));
        return out.toArray();
    }

    static SortedMap<Integer, byte[]> decode(ByteReader in) {
        SortedMap<Integer, byte[]> fields = new TreeMap<>();
        while (in.remaining() > 0) {
            fields.put(in.readVarint(), in.readSized());
        }
        return fields;
    }

    static void check(ByteReader in, int length) {
        int start = in.position();
        int previous = 0;
        while (in.position() - start < length) {
            int tag = in.readVarint();
            int from = in.skipSized();
            if (tag <= previous || tag > Byte.MAX_VALUE) {
                throw ErrorCode.PROTOCOL.because("Envelope tags must rise, from 1 to at most 127.");
            }
            if (tag <= REPLY_TO && !Utf8.isValid(in.array(), from, in.position())) {
                throw ErrorCode.PROTOCOL.because("Text in an envelope is not UTF-8.");
            }
            previous = tag;
        }
        if (in.position() - start != length) {
            throw ErrorCode.PROTOCOL.because("A field runs past the end of its envelope.");
        }
    }
}
