package io.waypost.mqtt.internal.session;

import io.waypost.message.Message;
import java.util.Map;

/**
 * One subscription of a session.
 *
 * @param text its topic filter, as the client wrote it
 * @param identifier 0 for none
 * @param queue the gateway's queue that its messages wait in, or empty
 */
public record Subscription(
        String text, Target target, int qos, boolean noLocal, boolean retainAsPublished, int identifier, String queue) {

    /** About what one takes of the heap beyond its text. */
    private static final int OVERHEAD = 400;

    static Subscription of(Message stored) {
        return new Subscription(
                stored.string("text"),
                new Target(
                        Target.Kind.valueOf(stored.string("kind")),
                        stored.string("name"),
                        stored.string("group"),
                        stored.string("where")),
                (int) stored.integer("qos"),
                stored.bool("noLocal"),
                stored.bool("retainAsPublished"),
                (int) stored.integer("identifier"),
                stored.string("queue"));
    }

    Message toMessage() {
        return Message.of(Map.of(
                "text", text,
                "kind", target.kind().name(),
                "name", target.name(),
                "group", target.group(),
                "where", target.where(),
                "qos", qos,
                "noLocal", noLocal,
                "retainAsPublished", retainAsPublished,
                "identifier", identifier,
                "queue", queue));
    }

    public Subscription through(String name) {
        return new Subscription(text, target, qos, noLocal, retainAsPublished, identifier, name);
    }

    /** Whether its messages come from its session's own queue. */
    public boolean isStored() {
        return target.kind() == Target.Kind.TOPICS && !queue.isEmpty();
    }

    long weight() {
        return OVERHEAD + 4L * text.length() + 2L * target.where().length();
    }
}
