package io.waypost.queued;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.text.TextFiles;
import io.waypost.text.Utf8;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Installation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The file that lists the patterns which queues are bound to. While the queues are away, it tells the broker which
 * publications must not be confirmed.
 */
public record BoundTopics(Path file) {

    private static final String PATTERNS = "patterns";

    public static BoundTopics of(Installation installation) {
        return new BoundTopics(installation.etc().resolve("waypost-bound-topics.json"));
    }

    /** A file that cannot be read stands for every topic. */
    public Set<String> read() {
        if (Files.notExists(file)) {
            return Set.of();
        }
        try {
            List<String> patterns = Message.of(MessageJson.readAttributes(Utf8.encode(TextFiles.read(file))))
                    .list(PATTERNS, String.class);
            patterns.forEach(TopicPattern::new);
            return Set.copyOf(patterns);
        } catch (WaypostException e) {
            return Set.of("#");
        }
    }

    public void write(Set<String> patterns) {
        TextFiles.write(file, MessageJson.valueToText(Map.of(PATTERNS, new TreeSet<>(patterns))) + "\n");
    }
}
