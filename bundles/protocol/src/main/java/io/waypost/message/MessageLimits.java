package io.waypost.message;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;

/**
 * How large a message a hub takes.
 *
 * @param bytes the envelope, attributes and body together
 * @param attributes named values, counted through all groups
 * @param nesting lists and groups inside one another
 */
public record MessageLimits(int bytes, int attributes, int nesting) {

    /** No hub allows more, so code may recurse through a message. */
    public static final int DEEPEST_NESTING = 256;

    /** For messages that a hub has already checked, or made itself. */
    public static final MessageLimits WIDEST = new MessageLimits(Integer.MAX_VALUE, Integer.MAX_VALUE, DEEPEST_NESTING);

    public void checkSize(int size) {
        if (size > bytes) {
            throw ErrorCode.LIMIT.because(
                    "A message of %d bytes is over the limit of %d (maxMessageBytes).".formatted(size, bytes));
        }
    }

    public void check(Message message) {
        ByteWriter encoded = new ByteWriter();
        message.writeTo(encoded);
        check(new ByteReader().wrap(encoded.array(), 0, encoded.size()));
    }

    /** Checks an encoded message, from the reader's position to its limit, and leaves the reader at the body. */
    public void check(ByteReader message) {
        int length = message.remaining();
        int envelope = message.readVarint();
        Envelope.check(message, envelope);
        int attributesLength = message.readVarint();
        checkSize(length - ByteWriter.varintSize(envelope) - ByteWriter.varintSize(attributesLength));
        if (attributesLength > 0) {
            AttributeCodec.check(message, attributesLength, this);
        }
    }
}
