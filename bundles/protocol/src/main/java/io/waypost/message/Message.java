package io.waypost.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of named attributes and an opaque body. It holds its encoded form, so sending it again costs a copy,
 * and attributes are decoded only when asked for.
 *
 * <p>An attribute reads as a {@code String}, {@code Long}, {@code Double}, {@code Boolean}, {@code byte[]}, {@code null},
 * {@code List} or {@code Map}. Two messages are equal when all but their stamps are.
 */
public final class Message {

    public static final Message EMPTY = ofBody(new byte[0]);

    // From start to its end: envelopeLength:varint envelope attributesLength:varint attributes body
    private final byte[] encoded;
    private final int start;
    private final int bodyStart;
    private final @Nullable Stamp stamp;
    private volatile @Nullable Decoded decoded;

    private record Decoded(Map<String, @Nullable Object> values, boolean holdsBytes) {}

    private Message(byte[] encoded, int start, int bodyStart, @Nullable Stamp stamp) {
        this.encoded = encoded;
        this.start = start;
        this.bodyStart = bodyStart;
        this.stamp = stamp;
    }

    public static Message of(String name, @Nullable Object value) {
        return builder().attribute(name, value).build();
    }

    public static Message of(String name, @Nullable Object value, String secondName, @Nullable Object secondValue) {
        return builder()
                .attribute(name, value)
                .attribute(secondName, secondValue)
                .build();
    }

    public static Message of(Map<String, ? extends @Nullable Object> attributes) {
        return builder().attributes(attributes).build();
    }

    public static Message ofBody(byte[] body) {
        byte[] encoded = new byte[2 + body.length];
        System.arraycopy(body, 0, encoded, 2, body.length);
        return new Message(encoded, 0, 2, null);
    }

    public static Message ofText(String body) {
        return ofBody(Utf8.encode(body));
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Takes the rest of a frame as a message, and checks it. */
    public static Message read(ByteReader frame, MessageLimits limits) {
        return read(frame, limits, null);
    }

    public static Message read(ByteReader frame, MessageLimits limits, @Nullable Stamp stamp) {
        int start = frame.position();
        limits.check(frame);
        return readChecked(frame.wrap(frame.array(), start, frame.limit()), stamp);
    }

    /** Takes the rest of a frame as a message that a hub has checked. */
    public static Message readChecked(ByteReader frame, @Nullable Stamp stamp) {
        int from = frame.position();
        int bodyStart = skipToBody(frame) - from;
        return new Message(Arrays.copyOfRange(frame.array(), from, frame.limit()), 0, bodyStart, stamp);
    }

    /** Like {@link #readChecked} with no copy, for a frame that ends its array and that nobody will change. */
    public static Message adopt(ByteReader frame, Stamp stamp) {
        int from = frame.position();
        return new Message(frame.array(), from, skipToBody(frame), stamp);
    }

    private static int skipToBody(ByteReader frame) {
        frame.skipSized();
        frame.skipSized();
        return frame.position();
    }

    private ByteReader reader() {
        return new ByteReader().wrap(encoded, start, encoded.length);
    }

    public void writeTo(ByteWriter out) {
        out.write(encoded, start, encoded.length);
    }

    public void writeBody(ByteWriter out) {
        out.write(encoded, bodyStart, encoded.length);
    }

    /** Writes it after its length, for where it is not last. */
    public void writeSized(ByteWriter out) {
        writeTo(out.writeVarint(encoded.length - start));
    }

    /** The bytes of the envelope, attributes and body, which is what a hub's size limit counts. */
    public int size() {
        if (bodyStart - start == 2) {
            return bodySize();
        }
        ByteReader in = reader();
        int envelope = in.readVarint();
        in.skip(envelope);
        return envelope + in.readVarint() + bodySize();
    }

    public int bodySize() {
        return encoded.length - bodyStart;
    }

    /** A copy of the body. */
    public byte[] body() {
        return Arrays.copyOfRange(encoded, bodyStart, encoded.length);
    }

    /** A read-only view of the body, with no copy. */
    public ByteBuffer bodyBuffer() {
        return ByteBuffer.wrap(encoded, bodyStart, bodySize()).slice().asReadOnlyBuffer();
    }

    public boolean hasTextBody() {
        return Utf8.isValid(encoded, bodyStart, encoded.length);
    }

    /** The body as text; fails if it is not UTF-8. */
    public String text() {
        if (!hasTextBody()) {
            throw ErrorCode.INVALID.because("The body is not UTF-8 text. Read it with body().");
        }
        return new String(encoded, bodyStart, bodySize(), UTF_8);
    }

    /** The attributes, in the order of their names. */
    public Map<String, @Nullable Object> attributes() {
        // An array can be changed, so each caller gets its own.
        return cached().holdsBytes() ? decode().values() : cached().values();
    }

    private Decoded cached() {
        Decoded attributes = decoded;
        if (attributes == null) {
            attributes = decode();
            decoded = attributes;
        }
        return attributes;
    }

    private Decoded decode() {
        ByteReader in = reader();
        in.skipSized();
        Map<String, @Nullable Object> values = AttributeCodec.readGroup(in, in.readVarint());
        return new Decoded(values, AttributeCodec.holdsBytes(values));
    }

    public boolean has(String name) {
        return cached().values().containsKey(name);
    }

    public String string(String name) {
        return typed(name, String.class, "text");
    }

    public long integer(String name) {
        return typed(name, Long.class, "an integer");
    }

    /** Reads a double or an integer. */
    public double number(String name) {
        return typed(name, Number.class, "a number").doubleValue();
    }

    public boolean bool(String name) {
        return typed(name, Boolean.class, "a boolean");
    }

    public byte[] bytes(String name) {
        return typed(name, byte[].class, "bytes").clone();
    }

    /** Reads a list whose elements all have one type. */
    public <T> List<T> list(String name, Class<T> elementType) {
        List<?> list = typed(name, List.class, "a list");
        if (!list.stream().allMatch(elementType::isInstance)) {
            throw wrongType(name, "a list of " + elementType.getSimpleName());
        }
        List<?> own = (List<?>) requireNonNull(attributes().get(name));
        return own.stream().map(elementType::cast).toList();
    }

    /** Reads a nested group, as a message with those attributes. */
    public Message group(String name) {
        return ofGroup(typed(name, Map.class, "a group"));
    }

    /** Reads a list of groups. */
    public List<Message> groups(String name) {
        return list(name, Map.class).stream().map(Message::ofGroup).toList();
    }

    @SuppressWarnings("unchecked") // The codec makes only maps with text keys.
    private static Message ofGroup(Map<?, ?> group) {
        return of((Map<String, @Nullable Object>) group);
    }

    private <T> T typed(String name, Class<T> type, String description) {
        Object value = cached().values().get(name);
        if (!type.isInstance(value)) {
            throw has(name)
                    ? wrongType(name, description)
                    : ErrorCode.INVALID.because("The message has no attribute %s.".formatted(Printable.quote(name)));
        }
        return type.cast(value);
    }

    private static WaypostException wrongType(String name, String description) {
        return ErrorCode.INVALID.because("Attribute %s is not %s.".formatted(Printable.quote(name), description));
    }

    public Optional<String> contentType() {
        return envelopeText(Envelope.CONTENT_TYPE);
    }

    public Optional<String> correlation() {
        return envelopeText(Envelope.CORRELATION);
    }

    public Optional<String> replyTo() {
        return envelopeText(Envelope.REPLY_TO);
    }

    /** After this a hub no longer hands it out as a retained message, or to an MQTT client. */
    public Optional<Instant> expires() {
        return extension(Envelope.EXPIRES).map(bytes -> Instant.ofEpochMilli(ByteReader.longAt(bytes, 0)));
    }

    public int flags() {
        return encoded[start] == 0 ? 0 : Envelope.flagsAt(new ByteReader(), encoded, start);
    }

    /** The field of that tag in its {@link Envelope}. */
    public Optional<byte[]> extension(int tag) {
        return encoded[start] == 0
                ? Optional.empty()
                : Optional.ofNullable(envelope().get(tag));
    }

    private Optional<String> envelopeText(int tag) {
        return extension(tag).map(bytes -> new String(bytes, UTF_8));
    }

    private SortedMap<Integer, byte[]> envelope() {
        return Envelope.decode(ByteReader.of(reader().readSized()));
    }

    /** Who sent it and when; present once a hub has delivered it. */
    public Optional<Stamp> stamp() {
        return Optional.ofNullable(stamp);
    }

    /** For a message that is read back from an export. A hub stamps anew whatever is sent to it. */
    public Message withStamp(Stamp other) {
        return new Message(encoded, start, bodyStart, other);
    }

    /** The same envelope and attributes around another body. */
    public Message withBody(byte[] body) {
        ByteWriter out = new ByteWriter(bodyStart - start + body.length)
                .write(encoded, start, bodyStart)
                .write(body);
        return new Message(out.toArray(), 0, bodyStart - start, stamp);
    }

    public Builder toBuilder() {
        Builder builder = builder().attributes(attributes()).body(body());
        builder.envelope.putAll(envelope());
        // They would hide any change to the attributes.
        builder.envelope.remove(Envelope.USER_PROPERTIES);
        return builder;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Message message && encodedView().equals(message.encodedView());
    }

    @Override
    public int hashCode() {
        return encodedView().hashCode();
    }

    private ByteBuffer encodedView() {
        return ByteBuffer.wrap(encoded, start, encoded.length - start);
    }

    /** The message as JSON. */
    @Override
    public String toString() {
        return MessageJson.toText(this);
    }

    /** Collects the parts of a message. A later attribute replaces an earlier one of the same name. */
    public static final class Builder {

        private final Map<String, @Nullable Object> attributes = new HashMap<>();
        private final SortedMap<Integer, byte[]> envelope = new TreeMap<>();
        private byte[] body = {};

        private Builder() {}

        public Builder attribute(String name, @Nullable Object value) {
            attributes.put(name, value);
            return this;
        }

        public Builder attributes(Map<String, ? extends @Nullable Object> more) {
            attributes.putAll(more);
            return this;
        }

        public Builder body(byte[] bytes) {
            body = bytes;
            return this;
        }

        public Builder text(String text) {
            return body(Utf8.encode(text));
        }

        public Builder contentType(String type) {
            return extension(Envelope.CONTENT_TYPE, Utf8.encode(type));
        }

        public Builder correlation(String id) {
            return extension(Envelope.CORRELATION, Utf8.encode(id));
        }

        public Builder replyTo(String name) {
            return extension(Envelope.REPLY_TO, Utf8.encode(name));
        }

        public Builder expires(Instant end) {
            return extension(
                    Envelope.EXPIRES,
                    new ByteWriter(Long.BYTES).writeLong(end.toEpochMilli()).toArray());
        }

        /** Sets the envelope's field of that tag. See {@link Envelope}. */
        public Builder extension(int tag, byte[] value) {
            envelope.put(tag, value);
            return this;
        }

        public Message build() {
            byte[] fields = Envelope.encode(envelope);
            byte[] values = AttributeCodec.encode(attributes);
            int bodyStart = ByteWriter.varintSize(fields.length)
                    + fields.length
                    + ByteWriter.varintSize(values.length)
                    + values.length;
            ByteWriter out = new ByteWriter(bodyStart + body.length)
                    .writeSized(fields)
                    .writeSized(values)
                    .write(body);
            return new Message(out.toArray(), 0, bodyStart, null);
        }
    }
}
