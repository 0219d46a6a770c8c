package io.waypost.mqtt.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.filter.Filter;
import io.waypost.mqtt.internal.packet.Reason;
import io.waypost.queued.QueueNames;
import io.waypost.topic.TopicPattern;
import java.net.URLDecoder;

/**
 * What a topic filter asks for.
 *
 * <pre>
 * filter = [ $share/GROUP/ ]  [ $where/FILTER/ ]  ( PATTERN | $queue/NAME | $mailbox/NAME | $presence/PATTERN )
 * </pre>
 *
 * @param name a pattern, or the name of a queue or mailbox
 * @param group empty unless it is shared
 * @param where a content filter in its usual form, or empty
 */
public record Target(Kind kind, String name, String group, String where) {

    public static final String QUEUE = "$queue/";
    public static final String MAILBOX = "$mailbox/";
    public static final String PRESENCE = "$presence/";

    private static final String SHARE = "$share/";
    private static final String WHERE = "$where/";

    /** Where its messages come from. */
    public enum Kind {
        TOPICS,
        SHARED,
        QUEUE,
        MAILBOX,
        PRESENCE,
        /** Any other filter that starts with {@code $} is valid, and matches nothing. */
        NOTHING
    }

    /** Fails as MQTT requires for a filter that is not one at all. */
    public static void checkSyntax(String text) {
        try {
            new TopicPattern(text);
        } catch (WaypostException e) {
            throw Reason.MALFORMED.because(e.getMessage());
        }
        if (isShared(text) && !text.substring(SHARE.length()).matches("(?s)[^/+#]+/.+")) {
            throw Reason.PROTOCOL_ERROR.because("A shared subscription is $share/GROUP/FILTER.");
        }
    }

    public static boolean isShared(String text) {
        return text.startsWith(SHARE);
    }

    /** {@code property} is a content filter that came beside the text, or empty. */
    public static Target parse(String text, String property) {
        String group = isShared(text) ? level(text, SHARE) : "";
        String rest = group.isEmpty() ? text : text.substring(SHARE.length() + group.length() + 1);
        Filter filter = Filter.parse(property);
        if (rest.startsWith(WHERE)) {
            String encoded = level(rest, WHERE);
            filter = filter.and(Filter.parse(decode(encoded)));
            rest = rest.substring(WHERE.length() + encoded.length() + 1);
        }
        String where = filter.equals(Filter.everything()) ? "" : filter.toString();
        if (rest.startsWith(QUEUE)) {
            return new Target(
                    Kind.QUEUE,
                    QueueNames.checkQueue(rest.substring(QUEUE.length())),
                    group.isEmpty() ? QueueNames.DEFAULT_GROUP : group,
                    where);
        }
        if (!rest.startsWith("$")) {
            return new Target(group.isEmpty() ? Kind.TOPICS : Kind.SHARED, new TopicPattern(rest).text(), group, where);
        }
        if (!group.isEmpty() || !where.isEmpty()) {
            throw ErrorCode.INVALID.because("Only topics and queues can be shared or filtered.");
        }
        return rest.startsWith(MAILBOX)
                ? new Target(
                        Kind.MAILBOX,
                        QueueNames.checkMailbox(rest.substring(MAILBOX.length())),
                        QueueNames.DEFAULT_GROUP,
                        "")
                : new Target((rest + "/").startsWith(PRESENCE) ? Kind.PRESENCE : Kind.NOTHING, rest, "", "");
    }

    private static String level(String text, String prefix) {
        int end = text.indexOf('/', prefix.length());
        if (end < 0) {
            throw ErrorCode.INVALID.because("After %s and one level comes the topic filter.".formatted(prefix));
        }
        return text.substring(prefix.length(), end);
    }

    private static String decode(String level) {
        try {
            return URLDecoder.decode(level, UTF_8);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID.because(
                    "After $where/, write a % as %25, a / as %2F, a + as %2B and a # as %23.", e);
        }
    }
}
