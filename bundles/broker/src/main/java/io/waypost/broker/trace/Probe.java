package io.waypost.broker.trace;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.topic.TopicName;

/**
 * A publication that is only imagined.
 *
 * @param search what a finding's name, user or address must contain to be shown; empty for all
 */
public record Probe(String topic, Message message, String search) {

    public Probe {
        TopicName.encode(topic);
    }

    /** Reads what {@link #writeTo} writes. */
    public static Probe read(ByteReader in, MessageLimits limits) {
        String search = in.readText();
        String topic = in.readText();
        return new Probe(topic, Message.read(in, limits), search);
    }

    public ByteWriter writeTo(ByteWriter out) {
        return out.writeText(search).write(payload());
    }

    public TopicName topicName() {
        return TopicName.of(topic);
    }

    /** The topic, as sized text, and then the message, as the routing code takes them. */
    public byte[] payload() {
        ByteWriter out = new ByteWriter().writeText(topic);
        message.writeTo(out);
        return out.toArray();
    }
}
