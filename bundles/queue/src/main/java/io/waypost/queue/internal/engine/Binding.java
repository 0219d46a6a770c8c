package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Principal;
import io.waypost.message.Message;
import io.waypost.topic.TopicPattern;

/**
 * A queue's subscription. Any thread may call it.
 *
 * @param queue the id of the queue, which no later queue of that name has
 * @param filter as text, which is empty for none
 */
public record Binding(long queue, String queueName, TopicPattern pattern, String filter, Principal creator) {

    /** What tells the bindings of one queue apart. */
    record Key(String pattern, String filter) {}

    static Binding decode(String queueName, byte[] key, byte[] value) {
        ByteReader subscription = Keys.rest(key, 1);
        Message creator = Message.readChecked(ByteReader.of(value), null);
        return new Binding(
                Keys.number(key, 0),
                queueName,
                new TopicPattern(subscription.readText()),
                subscription.readText(),
                Principal.of(creator));
    }

    Key key() {
        return new Key(pattern.text(), filter);
    }

    byte[] storeKey() {
        return Keys.BINDING
                .start(queue)
                .writeText(pattern.text())
                .writeText(filter)
                .toArray();
    }

    byte[] encode() {
        ByteWriter out = new ByteWriter();
        creator.toMessage().writeTo(out);
        return out.toArray();
    }

    long weight() {
        return Catalog.weightOf(pattern.text() + filter);
    }
}
