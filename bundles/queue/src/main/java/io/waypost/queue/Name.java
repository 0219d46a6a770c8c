package io.waypost.queue;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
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

    /** The queue whose dead letters this holds, or else this itself. */
    public Name source() {
        return isMailbox || !QueueNames.holdsDeadLetters(text) ? this : new Name(QueueNames.sourceOf(text), false);
    }

    /** Where a queue's dead letters go. */
    public Name deadLetters() {
        return queue(QueueNames.deadLettersOf(text));
    }

    public WaypostException absence() {
        return ErrorCode.NOT_FOUND.because("There is no %s.".formatted(this));
    }

    public WaypostException absenceOf(String group) {
        return ErrorCode.NOT_FOUND.because("The %s has no group %s.".formatted(this, Printable.quote(group)));
    }

    /** The refusal of a consumer that is ordered in a group that is not, or the other way round. */
    public WaypostException otherOrder(String group, boolean groupIsOrdered) {
        return ErrorCode.INVALID.because("The consumers of group %s of the %s are %sordered, and this one is%s."
                .formatted(Printable.quote(group), this, groupIsOrdered ? "" : "not ", groupIsOrdered ? " not" : ""));
    }

    /** To follow "the". */
    @Override
    public String toString() {
        return (isMailbox ? "mailbox " : "queue ") + Printable.quote(text);
    }
}
