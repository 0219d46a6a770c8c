package io.waypost.queued;

import io.waypost.WaypostException;
import io.waypost.message.MessageJson;
import io.waypost.text.TextFiles;
import io.waypost.text.Utf8;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Installation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The file that lists the patterns which queues are bound to. While the queues are away, it tells the broker which
 * publications must not be confirmed.
 *
 * <p>Each line is a JSON object that says of some patterns whether they are bound, so a change costs no more than its own line.
 */
public record BoundTopics(Path file) {

    public static BoundTopics of(Installation installation) {
        return new BoundTopics(installation.etc().resolve("waypost-bound-topics.jsonl"));
    }

    /** A file that cannot be read stands for every topic. */
    public Set<String> read() {
        if (Files.notExists(file)) {
            return Set.of();
        }
        try {
            Map<String, @Nullable Object> latest = new HashMap<>();
            TextFiles.read(file).lines().forEach(line -> latest.putAll(MessageJson.readAttributes(Utf8.encode(line))));
            latest.values().removeIf(Boolean.FALSE::equals);
            latest.keySet().forEach(TopicPattern::new);
            return Set.copyOf(latest.keySet());
        } catch (WaypostException e) {
            return Set.of("#");
        }
    }

    public void write(Set<String> patterns) {
        TextFiles.write(
                file,
                patterns.stream()
                        .sorted()
                        .map(pattern -> lineOf(Map.of(pattern, true)))
                        .collect(Collectors.joining()));
    }

    /** Takes whether each of some patterns is bound now. */
    public void append(Map<String, Boolean> changes) {
        TextFiles.append(file, lineOf(changes));
    }

    private static String lineOf(Map<String, Boolean> patterns) {
        return MessageJson.valueToText(patterns) + "\n";
    }
}
