package io.waypost.broker.trace;

import io.waypost.broker.Want;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Whether one subscription or binding would get a publication, and why. */
public record Finding(Receiver receiver, Verdict verdict, String reason) {

    /** The verdicts, in the order in which they are shown. */
    public enum Verdict {
        YES,
        /** That depends on other messages, or the trace cannot see it. */
        MAYBE,
        NO;

        static Verdict of(String keyword) {
            return Stream.of(values())
                    .filter(verdict -> verdict.keyword().equals(keyword))
                    .findFirst()
                    .orElse(MAYBE);
        }

        String keyword() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A client with one of its subscriptions, or a queue with one of its bindings.
     *
     * @param address empty for a queue
     */
    public record Receiver(String name, String user, String address, Want want) {}

    /** For one that matches, and whose user may not read the topic. */
    public static Finding denied(Receiver receiver, Permissions permissions, TopicName topic) {
        return new Finding(
                receiver,
                Verdict.NO,
                "Its user may not subscribe to the topic: "
                        + permissions.ruleFor(Operation.SUBSCRIBE, topic).orElse("no rule allows it."));
    }

    static Finding of(Message group) {
        Want want = new Want(new TopicPattern(group.string("pattern")), group.string("filter"));

        return new Finding(
                new Receiver(group.string("name"), group.string("user"), group.string("address"), want),
                Verdict.of(group.string("gets")),
                group.string("reason"));
    }

    Map<String, Object> toGroup() {
        return Map.of(
                "kind",
                receiver.address.isEmpty() ? "queue" : "subscription",
                "name",
                receiver.name,
                "user",
                receiver.user,
                "address",
                receiver.address,
                "pattern",
                receiver.want.pattern().text(),
                "filter",
                Printable.shorten(receiver.want.filter()),
                "gets",
                verdict.keyword(),
                "reason",
                reason);
    }
}
