package io.waypost.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.queue.Name;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** What queues and groups are called on Kafka, whose topics may have only letters, digits, dots, hyphens and underscores. */
record TopicNames(String prefix) {

    private static final int LONGEST_TOPIC = 249;
    private static final Pattern PLAIN = Pattern.compile("(?!.*__)[\\w/-]+");
    private static final HexFormat HEX = HexFormat.of().withPrefix("__").withUpperCase();

    static void checkPrefix(String prefix) {
        if (!prefix.matches("[\\w.-]{0,100}")) {
            throw ErrorCode.CONFIGURATION.because(
                    "A prefix has up to 100 letters, digits, dots, hyphens and underscores.");
        }
    }

    String register() {
        return prefix + "__queues";
    }

    /** A slash is a dot. In a name that has any other odd character, each such byte is two underscores and its hexadecimal. */
    String topicOf(Name name) {
        String text = PLAIN.matcher(name.text()).matches()
                ? name.text()
                : Pattern.compile("[^A-Za-z0-9/-]+")
                        .matcher(name.text())
                        .replaceAll(odd -> HEX.formatHex(odd.group().getBytes(UTF_8)));
        return prefix + (name.isMailbox() ? "__mailbox." : "") + text.replace('/', '.');
    }

    /** Fails unless it and its dead letters can have topics. */
    void check(Name name) {
        String longest = topicOf(name.isMailbox() ? name : name.source().deadLetters());
        if (longest.length() > LONGEST_TOPIC) {
            throw ErrorCode.LIMIT.because("The %s needs the topic %s, and Kafka allows %d characters."
                    .formatted(name, longest, LONGEST_TOPIC));
        }
    }

    String groupOf(Name name, String group) {
        return topicOf(name) + ":" + group;
    }
}
