package io.waypost.queued;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Settings for a queue. Each method returns a copy with one more. Those that are not given stay as they are, which in a
 * new queue is at their defaults.
 */
public final class QueueSettings {

    /** Gives none, so it is where to start. */
    public static final QueueSettings DEFAULTS = new QueueSettings(Map.of());

    private static final int LONGEST_DESCRIPTION = 1000;

    private static final Map<String, Object> USUAL = Map.of(
            "description", "",
            "inMemory", false,
            "maxMessages", 0L,
            "maxBytes", 0L,
            "maxAttempts", 5L,
            "backOffMillis", 1000L,
            "leaseMillis", 30_000L,
            "timeToLiveMillis", 0L,
            "keyWindowMillis", 86_400_000L);

    private final Map<String, Object> given;

    private QueueSettings(Map<String, Object> given) {
        this.given = Map.copyOf(given);
    }

    /** Checks and takes what {@link #given} returns. */
    public static QueueSettings of(Message attributes) {
        QueueSettings settings = DEFAULTS;
        for (Map.Entry<String, @Nullable Object> each : attributes.attributes().entrySet()) {
            settings = settings.with(each.getKey(), each.getValue());
        }
        return settings;
    }

    private QueueSettings with(String name, @Nullable Object value) {
        Object usual = USUAL.get(name);
        if (usual == null || value == null || !usual.getClass().isInstance(value)) {
            throw ErrorCode.INVALID.because("%s is not a setting of a queue, or its value is of the wrong type."
                    .formatted(Printable.quote(name)));
        }
        long least = name.equals("leaseMillis") || name.equals("keyWindowMillis") ? 1 : 0;
        if (value instanceof Long number
                && (number < least || (name.endsWith("Millis") && number > QueueFrames.LONGEST_MILLIS))) {
            throw ErrorCode.INVALID.because(
                    "The setting %s cannot be %d.".formatted(name.replace("Millis", ""), number));
        }
        if (value instanceof String text && text.length() > LONGEST_DESCRIPTION) {
            throw ErrorCode.LIMIT.because("A description may have %d characters.".formatted(LONGEST_DESCRIPTION));
        }
        Map<String, Object> more = new HashMap<>(given);
        more.put(name, value);
        return new QueueSettings(more);
    }

    /** These, overridden by those that the other gives. */
    public QueueSettings and(QueueSettings other) {
        Map<String, Object> both = new HashMap<>(given);
        both.putAll(other.given);
        return new QueueSettings(both);
    }

    public Map<String, Object> given() {
        return given;
    }

    /** Every setting, with the defaults of those that are not given. */
    public Map<String, Object> all() {
        return new QueueSettings(USUAL).and(this).given;
    }

    private Object get(String name) {
        return requireNonNull(given.getOrDefault(name, USUAL.get(name)));
    }

    /** What the queue is for, in words. */
    public QueueSettings description(String text) {
        return with("description", text);
    }

    public String description() {
        return (String) get("description");
    }

    /** Keeps its messages only while the hub runs. Its settings, groups and bindings last. It cannot be changed later. */
    public QueueSettings inMemory() {
        return with("inMemory", true);
    }

    public boolean isInMemory() {
        return (Boolean) get("inMemory");
    }

    /** Refuses what would take it past so many messages. The default, 0, is no cap. */
    public QueueSettings maxMessages(long count) {
        return with("maxMessages", count);
    }

    public long maxMessages() {
        return (Long) get("maxMessages");
    }

    /** Refuses what would take its messages past this size in all. The default, 0, is no cap. */
    public QueueSettings maxBytes(long bytes) {
        return with("maxBytes", bytes);
    }

    public long maxBytes() {
        return (Long) get("maxBytes");
    }

    /** How often a group may fail on a message before that is a dead letter. The default is 5, and 0 is without end. */
    public QueueSettings maxAttempts(long count) {
        return with("maxAttempts", count);
    }

    public long maxAttempts() {
        return (Long) get("maxAttempts");
    }

    /** The pause after a first failure, 1 s by default. It doubles with each further one, up to 64 times as long. */
    public QueueSettings backOff(Duration first) {
        return with("backOffMillis", QueueFrames.millisOf(first));
    }

    public Duration backOff() {
        return Duration.ofMillis((Long) get("backOffMillis"));
    }

    /** How long a consumer may have a message, 30 s by default. */
    public QueueSettings lease(Duration time) {
        return with("leaseMillis", QueueFrames.millisOf(time));
    }

    public Duration lease() {
        return Duration.ofMillis((Long) get("leaseMillis"));
    }

    /** For messages that are put from now on and have none of their own. The default, zero, is for ever. */
    public QueueSettings timeToLive(Duration time) {
        return with("timeToLiveMillis", QueueFrames.millisOf(time));
    }

    public Duration timeToLive() {
        return Duration.ofMillis((Long) get("timeToLiveMillis"));
    }

    /** How long an idempotency key is remembered, a day by default. */
    public QueueSettings keyWindow(Duration time) {
        return with("keyWindowMillis", QueueFrames.millisOf(time));
    }

    public Duration keyWindow() {
        return Duration.ofMillis((Long) get("keyWindowMillis"));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QueueSettings settings && given.equals(settings.given);
    }

    @Override
    public int hashCode() {
        return given.hashCode();
    }

    @Override
    public String toString() {
        return new TreeMap<>(given).toString();
    }
}
