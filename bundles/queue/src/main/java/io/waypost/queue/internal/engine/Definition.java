package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.queue.Name;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import io.waypost.time.Ticker;
import java.util.Map;

/**
 * What a queue is, apart from its messages. It is stored as a message's attributes, with every setting spelled out so that
 * a later default does not change it.
 */
record Definition(Name name, String creator, QueueSettings settings, boolean paused) {

    static Definition decode(byte[] value) {
        Message stored = Message.readChecked(ByteReader.of(value), null);
        return new Definition(
                new Name(stored.string("name"), stored.bool("mailbox")),
                stored.string("creator"),
                QueueSettings.of(stored.group("settings")),
                stored.bool("paused"));
    }

    byte[] encode() {
        ByteWriter out = new ByteWriter();
        Message.of(Map.of(
                        "name", name.text(),
                        "mailbox", name.isMailbox(),
                        "creator", creator,
                        "settings", settings.all(),
                        "paused", paused))
                .writeTo(out);
        return out.toArray();
    }

    /** Mailboxes and dead letters have nowhere to send what they would give up. */
    static Definition first(Name name, String creator, QueueSettings given) {
        QueueSettings usual = QueueSettings.DEFAULTS;
        if (name.isMailbox()) {
            usual = usual.maxAttempts(0).backOff(Ticker.TICK);
        } else if (QueueNames.holdsDeadLetters(name.text())) {
            usual = usual.maxAttempts(0);
        }
        return new Definition(name, creator, usual.and(given), false);
    }
}
