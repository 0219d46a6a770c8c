package io.waypost.queue.internal.engine;

import io.waypost.ErrorCode;
import io.waypost.peer.Located;
import io.waypost.queued.QueueNames;
import io.waypost.text.Printable;

/** A queue's name or a mailbox's. The two never meet, whatever their text. Any thread may call it. */
public record Name(String text, boolean isMailbox) {

    public static Name queue(String text) {
        return of(text, false);
    }

    public static Name mailbox(String text) {
        return of(text, true);
    }

    /** Takes one of this hub. */
    public static Name of(String text, boolean isMailbox) {
        Name name = new Name(isMailbox ? QueueNames.checkMailbox(text) : checkQueue(text), isMailbox);
        if (Located.parse(text).isPresent()) {
            throw ErrorCode.INVALID.because(
                    "The %s names its hub, which only a put or a tell may. Connect to that hub, and use its plain name."
                            .formatted(name));
        }
        return name;
    }

    private static String checkQueue(String text) {
        QueueNames.checkQueue(QueueNames.isGateways(text) ? text.substring(1) : text);
        return text;
    }

    /** To follow "the". */
    @Override
    public String toString() {
        return (isMailbox ? "mailbox " : "queue ") + Printable.quote(text);
    }
}
