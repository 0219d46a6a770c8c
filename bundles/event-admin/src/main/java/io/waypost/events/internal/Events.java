package io.waypost.events.internal;

import io.waypost.client.Delivery;
import io.waypost.message.Message;
import io.waypost.topic.TopicPattern;
import java.lang.reflect.Array;
import java.time.Instant;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;
import org.osgi.service.event.Event;
import org.osgi.service.event.EventConstants;

/** Turns events into messages, and back. */
final class Events {

    static final String BODY = "waypost.body";

    /** Only an event that has come from the hub has this. */
    static final String TOPIC = "waypost.topic";

    private static final String SENDER = "waypost.sender";
    private static final String USER = "waypost.user";

    private static final int DEEPEST = 16;

    private Events() {}

    static Message toMessage(Event event) {
        Message.Builder message = Message.builder();
        for (String name : event.getPropertyNames()) {
            Object value = event.getProperty(name);
            if (name.equals(BODY) && value instanceof byte[] body) {
                message.body(body);
            } else if (name.equals(BODY) && value instanceof String text) {
                message.text(text);
            } else if (!name.equals(EventConstants.EVENT_TOPIC) && isData(value, 0)) {
                message.attribute(name, attributeOf(value));
            }
        }
        return message.build();
    }

    /** The text of any other object, such as a subject or a service, says little and may hold a secret. */
    private static boolean isData(@Nullable Object value, int depth) {
        if (value instanceof Map<?, ?> group) {
            return depth < DEEPEST
                    && group.keySet().stream().allMatch(String.class::isInstance)
                    && isData(group.values(), depth);
        }
        Collection<?> elements = elementsOf(value);
        if (elements != null) {
            return depth < DEEPEST && elements.stream().allMatch(element -> isData(element, depth + 1));
        }
        return value == null
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof byte[]
                || value instanceof CharSequence
                || value instanceof Character
                || value instanceof Enum<?>
                || value instanceof TemporalAccessor
                || value instanceof Date
                || value instanceof UUID
                || value instanceof Version;
    }

    private static @Nullable Collection<?> elementsOf(@Nullable Object value) {
        if (value != null && value.getClass().isArray() && !(value instanceof byte[])) {
            return IntStream.range(0, Array.getLength(value))
                    .mapToObj(index -> Array.get(value, index))
                    .toList();
        }
        return value instanceof Collection<?> elements ? elements : null;
    }

    @SuppressWarnings("JavaUtilDate")
    private static @Nullable Object attributeOf(@Nullable Object value) {
        if (value instanceof Map<?, ?> group) {
            Map<Object, @Nullable Object> converted = new HashMap<>();
            group.forEach((name, member) -> converted.put(name, attributeOf(member)));
            return converted;
        }
        Collection<?> elements = elementsOf(value);
        if (elements != null) {
            List<@Nullable Object> converted = new ArrayList<>();
            elements.forEach(element -> converted.add(attributeOf(element)));
            return converted;
        }
        if (value instanceof Date date) {
            return Instant.ofEpochMilli(date.getTime()).toString();
        }
        boolean fits = value == null
                || value instanceof Boolean
                || value instanceof byte[]
                || (value instanceof Number && value.getClass().getPackageName().equals("java.lang"));
        return fits ? value : String.valueOf(value);
    }

    static Event toEvent(Delivery delivery) {
        Map<String, @Nullable Object> properties =
                new HashMap<>(delivery.message().attributes());
        properties.put(TOPIC, delivery.topic());
        properties.put(SENDER, delivery.sender().name());
        properties.put(USER, delivery.sender().user());
        properties.put(BODY, delivery.message().body());
        String topic = Stream.of(delivery.topic().split("/", -1))
                .map(level -> level.isEmpty() ? "_" : level.replaceAll("[^\\w-]", "_"))
                .collect(Collectors.joining("/"));
        return new Event(topic, properties);
    }

    /** Takes a pattern of the hub's, which can also end in Event Admin's {@code *}. */
    static TopicPattern patternOf(String text) {
        return new TopicPattern(text.replaceFirst("(^|/)\\*$", "$1#"));
    }

    /** What Event Admin must be asked for, to get all that the pattern matches. */
    static Stream<String> topicsFor(TopicPattern pattern) {
        String fixed = pattern.text().split("/?[+#]", 2)[0];
        return fixed.isEmpty()
                ? Stream.of("*")
                : pattern.hasWildcard() ? Stream.of(fixed, fixed + "/*") : Stream.of(fixed);
    }
}
