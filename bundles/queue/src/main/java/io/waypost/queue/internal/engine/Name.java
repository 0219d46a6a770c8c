package io.waypost.queue.internal.engine;

import io.waypost.queued.QueueNames;
import io.waypost.text.Printable;

/** A queue's name or a mailbox's. The two never meet, whatever their text. Any thread may call it. */
public record Name(String text, boolean isMailbox) {

    public static Name queue(String text) {
        return new Name(QueueNames.checkQueue(text), false);
    }

    public static Name mailbox(String text) {
        return new Name(QueueNames.checkMailbox(text), true);
    }

    /** To follow "the". */
    @Override
    public String toString() {
        return (isMailbox ? "mailbox " : "queue ") + Printable.quote(text);
    }
}
