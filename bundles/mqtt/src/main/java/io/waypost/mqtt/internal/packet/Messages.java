package io.waypost.mqtt.internal.packet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.bytes.ByteWriter;
import io.waypost.message.Envelope;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.text.Utf8;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns MQTT's messages into the hub's, and back. */
public final class Messages {

    private Messages() {}

    public static int flagsOf(int qos, boolean retain) {
        return (qos + 1) << Envelope.QOS_SHIFT | (retain ? Envelope.RETAIN : 0);
    }

    /** A message that is not from MQTT sets no limit of its own. */
    public static int qosOf(int flags) {
        int given = (flags & Envelope.QOS) >>> Envelope.QOS_SHIFT;
        return given == 0 ? 2 : given - 1;
    }

    /** Writes all of a message that has no properties but its body. */
    public static ByteWriter writePlainHead(ByteWriter out, int flags) {
        return out.writeInt(3 << 24 | Envelope.FLAGS << 16 | 1 << 8 | flags).writeByte(0);
    }

    /** Returns a message without a body. Its expiry is left to {@link #expiring}. */
    public static Message.Builder headOf(int flags, Properties properties) {
        Message.Builder head = Message.builder();
        int more = (properties.number(Property.PAYLOAD_FORMAT, 0) == 1 ? Envelope.TEXT_BODY : 0)
                | (properties.user().isEmpty() ? 0 : Envelope.UNTYPED);
        head.extension(Envelope.FLAGS, new byte[] {(byte) (flags | more)});
        properties.text(Property.CONTENT_TYPE).ifPresent(head::contentType);
        properties.text(Property.RESPONSE_TOPIC).ifPresent(topic -> {
            if (!isTopic(topic)) {
                throw Reason.PROTOCOL_ERROR.because("A response topic cannot be empty or have a wildcard.");
            }
            head.replyTo(topic);
        });
        properties.bytes(Property.CORRELATION).ifPresent(bytes -> {
            if (Utf8.isValid(bytes, 0, bytes.length)) {
                head.correlation(new String(bytes, UTF_8));
            } else {
                head.extension(Envelope.CORRELATION_BYTES, bytes);
            }
        });
        addUserProperties(head, properties.user());
        return head;
    }

    public static Message.Builder expiring(Message.Builder head, long seconds) {
        return seconds < 0 ? head : head.expires(Instant.now().plusSeconds(seconds));
    }

    /** A name that is repeated has a list. One property alone needs no second copy to keep its order. */
    private static void addUserProperties(Message.Builder head, List<Map.Entry<String, String>> all) {
        Map<String, List<String>> byName = new HashMap<>();
        ByteWriter verbatim = new ByteWriter();
        for (Map.Entry<String, String> property : all) {
            byName.computeIfAbsent(property.getKey(), none -> new ArrayList<>(1))
                    .add(property.getValue());
            Properties.writeUser(verbatim, Utf8.encode(property.getKey()), Utf8.encode(property.getValue()));
        }
        byName.forEach((name, values) -> head.attribute(name, values.size() == 1 ? values.getFirst() : values));
        if (all.size() > 1) {
            head.extension(Envelope.USER_PROPERTIES, verbatim.toArray());
        }
    }

    public static boolean isTopic(String text) {
        return !text.isEmpty() && text.indexOf('+') < 0 && text.indexOf('#') < 0;
    }

    /** Leaves out whatever MQTT cannot carry, since a client would close its connection over that. */
    public static void writeProperties(ByteWriter out, Message message) {
        if ((message.flags() & Envelope.TEXT_BODY) != 0) {
            Property.PAYLOAD_FORMAT.write(out, 1);
        }
        message.expires().ifPresent(end -> {
            long millis = Math.max(end.toEpochMilli(), 0) - System.currentTimeMillis();
            Property.MESSAGE_EXPIRY.write(
                    out, Math.max(0, Math.min(0xFFFF_FFFFL, Math.floorDiv(millis - 1, 1000) + 1)));
        });
        message.contentType().flatMap(Messages::field).ifPresent(type -> Property.CONTENT_TYPE.write(out, type));
        message.replyTo()
                .filter(Messages::isTopic)
                .flatMap(Messages::field)
                .ifPresent(topic -> Property.RESPONSE_TOPIC.write(out, topic));
        message.correlation()
                .map(Utf8::encode)
                .or(() -> message.extension(Envelope.CORRELATION_BYTES))
                .filter(bytes -> bytes.length <= Packets.LONGEST_FIELD)
                .ifPresent(bytes -> Property.CORRELATION.write(out, bytes));
        message.extension(Envelope.USER_PROPERTIES)
                .filter(Messages::areUserProperties)
                .ifPresentOrElse(
                        out::write,
                        () -> message.attributes().forEach((name, value) -> writeAttribute(out, name, value)));
    }

    /** Any client can set that field. */
    private static boolean areUserProperties(byte[] bytes) {
        try {
            Properties.readAll(new PacketReader().wrap(bytes, 0, bytes.length), Properties.OF_UNSUBSCRIBE);
            return true;
        } catch (Refusal e) {
            return false;
        }
    }

    private static void writeAttribute(ByteWriter out, String name, @Nullable Object value) {
        String text = value instanceof String same
                ? same
                : value instanceof byte[] bytes
                        ? Base64.getEncoder().encodeToString(bytes)
                        : MessageJson.valueToText(value);
        field(name).ifPresent(key -> field(text).ifPresent(bytes -> Properties.writeUser(out, key, bytes)));
    }

    private static Optional<byte[]> field(String text) {
        return Optional.of(Utf8.encode(text))
                .filter(bytes -> bytes.length <= Packets.LONGEST_FIELD && text.indexOf(0) < 0);
    }
}
