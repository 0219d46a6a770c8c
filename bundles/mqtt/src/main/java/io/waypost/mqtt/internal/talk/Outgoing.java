package io.waypost.mqtt.internal.talk;

import io.waypost.bytes.ByteWriter;
import io.waypost.message.Envelope;
import io.waypost.message.Message;
import io.waypost.mqtt.internal.packet.Messages;
import io.waypost.mqtt.internal.packet.Packets;
import io.waypost.mqtt.internal.packet.Property;
import io.waypost.mqtt.internal.session.Subscription;
import io.waypost.text.Utf8;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A message on its way to a client.
 *
 * @param matches the subscriptions that it goes out under
 */
record Outgoing(
        String topic, Message message, int qos, boolean retain, List<Subscription> matches, Feed.@Nullable Job job) {

    /** It goes once, at the highest quality that any of them asks for. */
    static Outgoing of(String topic, Message message, List<Subscription> matches, Feed.@Nullable Job job) {
        int flags = message.flags();
        int qos = 0;
        boolean retain = (flags & Envelope.RECALLED) != 0;
        for (Subscription match : matches) {
            qos = Math.max(qos, Math.min(match.qos(), Messages.qosOf(flags)));
            retain |= match.retainAsPublished() && (flags & Envelope.RETAIN) != 0;
        }
        return new Outgoing(topic, message, qos, retain, matches, job);
    }

    Outgoing atQos(int other) {
        return new Outgoing(topic, message, other, retain, matches, job);
    }

    boolean hasExpired() {
        Optional<Instant> end = message.expires();
        return end.isPresent() && !end.get().isAfter(Instant.now());
    }

    /** Returns false, having written nothing, if it is too large for the client. */
    boolean writeTo(ByteWriter out, Packets packets, Aliases aliases, int packetId, boolean duplicate) {
        int alias = aliases.of(topic);
        byte[] name = Utf8.encode(aliases.knows(topic) ? "" : topic);
        ByteWriter properties = new ByteWriter(0);
        if (packets.isVersion5()) {
            Messages.writeProperties(properties, message);
            if (alias > 0) {
                Property.TOPIC_ALIAS.write(properties, alias);
            }
            for (Subscription match : matches) {
                if (match.identifier() > 0) {
                    Property.SUBSCRIPTION_ID.write(properties, match.identifier());
                }
            }
        }
        long length = 2L
                + name.length
                + (qos > 0 ? 2 : 0)
                + (packets.isVersion5() ? ByteWriter.varintSize(properties.size()) : 0)
                + properties.size()
                + message.bodySize();
        if (!packets.fits(length) || name.length > Packets.LONGEST_FIELD) {
            return false;
        }
        aliases.sent(topic, alias);
        Packets.begin(
                out,
                Packets.PUBLISH,
                qos << 1 | (retain ? Packets.RETAIN : 0) | (duplicate && qos > 0 ? Packets.DUPLICATE : 0),
                (int) length);
        Packets.writeBytes(out, name);
        if (qos > 0) {
            Packets.writeShort(out, packetId);
        }
        if (packets.isVersion5()) {
            out.writeVarint(properties.size()).write(properties.array(), 0, properties.size());
        }
        message.writeBody(out);
        return true;
    }
}
