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
public final class Envelope {

    static final int CONTENT_TYPE = 1;
    static final int CORRELATION = 2;
    static final int REPLY_TO = 3;

    /** One byte, of the bits below. */
    public static final int FLAGS = 4;

    /** Milliseconds since 1970, as an i64. */
    static final int EXPIRES = 5;

    /** A correlation that is not text. */
    public static final int CORRELATION_BYTES = 6;

    /** MQTT's user properties as they were sent, where the attributes do not show their order. */
    public static final int USER_PROPERTIES = 7;

    /** The hub is to keep the message as its topic's latest. */
    public static final int RETAIN = 1;

    /** It is one that the hub has kept. No publication may have this. */
    public static final int RECALLED = 2;

    /** Two bits: MQTT's quality of service plus one, or zero if the message is not from there. */
    public static final int QOS = 12;

    public static final int QOS_SHIFT = 2;

    /** Its sender says that the body is text. */
    public static final int TEXT_BODY = 16;

    /** The text in its attributes has no type, so a constraint may read it as a number or a boolean. */
    public static final int UNTYPED = 32;

    private Envelope() {}

    /** Those of the checked message that starts at that index. The reader is the caller's to lend. */
    public static int flagsAt(ByteReader reader, byte[] bytes, int index) {
        if (bytes[index] == 0) {
            return 0;
        }
        int from = reader.wrap(bytes, index, bytes.length).skipSized();
        reader.wrap(bytes, from, reader.position());
        while (reader.remaining() > 0) {
            int tag = reader.readVarint();
            int value = reader.skipSized();
            if (tag == FLAGS) {
                return bytes[value] & 0xFF;
            }
        }
        return 0;
    }

    public static Message withFlags(Message message, int flags) {
        ByteWriter whole = new ByteWriter(message.size() + Long.BYTES);
        message.writeTo(whole);
        ByteReader in = new ByteReader().wrap(whole.array(), 0, whole.size());
        SortedMap<Integer, byte[]> fields = decode(ByteReader.of(in.readSized()));
        fields.compute(FLAGS, (tag, old) -> flags == 0 ? null : new byte[] {(byte) flags});
        ByteWriter out = new ByteWriter(whole.size() + Integer.BYTES)
                .writeSized(encode(fields))
                .write(in.array(), in.position(), in.limit());
        return Message.readChecked(in.wrap(out.array(), 0, out.size()), null);
    }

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
            if ((tag == FLAGS || tag == EXPIRES) && in.position() - from != (tag == FLAGS ? 1 : Long.BYTES)) {
                throw ErrorCode.PROTOCOL.because("Tag %d of an envelope has the wrong length.".formatted(tag));
            }
            previous = tag;
        }
        if (in.position() - start != length) {
            throw ErrorCode.PROTOCOL.because("A field runs past the end of its envelope.");
        }
    }
}
