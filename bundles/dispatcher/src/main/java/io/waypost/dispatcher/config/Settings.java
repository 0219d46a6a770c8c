package io.waypost.dispatcher.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads Config Admin's properties as a Metatype annotation type, with int, long, boolean, String and String[] elements.
 * Declarative Services would do that too, but it takes "yes" for false and fails the whole component on a bad number.
 * Here a bad value or unknown key is reported by name, and the key keeps its last good value.
 */
public final class Settings<C extends Annotation> {

    private static final Logger LOG = LoggerFactory.getLogger(Settings.class);

    private final Class<C> type;
    private final String pid;
    private final String prefix;
    private final Map<String, Consumer<String>> checks;
    private final Map<String, Method> keys = new TreeMap<>();
    private Map<String, Object> values = Map.of();
    private volatile ConfigFile file;
    private volatile List<String> problems = List.of();

    /**
     * Starts from the defaults.
     *
     * @param checks by key, what throws a {@link WaypostException} for a bad text value or list element
     */
    public Settings(Class<C> type, String pid, Map<String, Consumer<String>> checks) {
        this(type, pid, "", checks);
    }

    /** For a group of keys, which are given to {@link #apply} without the prefix that they have in the file. */
    public Settings(Class<C> type, String pid, String prefix, Map<String, Consumer<String>> checks) {
        this.prefix = prefix;
        this.type = type;
        this.pid = pid;
        this.checks = checks;
        this.file = new ConfigFile(pid, null);
        for (Method element : type.getDeclaredMethods()) {
            keys.put(element.getName(), element);
        }
    }

    public synchronized C apply(Map<String, ?> saved) {
        Map<String, Object> properties = new HashMap<>();
        saved.forEach((key, value) -> properties.put(asSaved(key).replace("\uFEFF", ""), value));
        // The container's own properties all have dots, and it takes a comment after a byte order mark for a key.
        List<String> unknown = properties.keySet().stream()
                .filter(key -> !keys.containsKey(key) && !key.startsWith("#") && !key.contains("."))
                .sorted()
                .toList();
        Map<String, Object> next = new HashMap<>();
        List<String> found = new ArrayList<>();
        keys.forEach((key, element) -> {
            Object given = properties.get(key);
            Object kept = values.getOrDefault(key, element.getDefaultValue());
            // A key that has gone may be the one that is misspelt.
            Object absent = unknown.isEmpty() ? element.getDefaultValue() : kept;
            try {
                next.put(key, given == null ? absent : convert(element, text(given)));
            } catch (WaypostException e) {
                next.put(key, kept);
                // What becomes of a group with a mistake is for its owner to say.
                String outcome = prefix.isEmpty()
                        ? " %s %s."
                                .formatted(
                                        values.isEmpty() ? "Using the default," : "Still using",
                                        Printable.quote(text(kept)))
                        : "";
                found.add("etc/%s.cfg: %s: %s%s".formatted(pid, prefix + key, e.getMessage(), outcome));
            }
        });
        unknown.forEach(key -> found.add("etc/%s.cfg: %s is not a setting. There are: %s."
                .formatted(pid, Printable.quote(prefix + key), String.join(", ", keys.keySet()))));
        found.forEach(LOG::error);
        problems = List.copyOf(found);
        values = next;
        file = ConfigFile.of(pid, properties);
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, element, none) -> next.get(element.getName())));
    }

    /** The values in force, as attributes. */
    public synchronized Map<String, Object> describe() {
        Map<String, Object> described = new HashMap<>(values);
        described.replaceAll((key, value) -> value instanceof Object[] array ? List.of(array) : value);
        return described;
    }

    public List<String> problems() {
        return Stream.concat(problems.stream(), file.problem().stream()).toList();
    }

    /** A property's value as it would be typed, whether it came as text, a number or a list. */
    public static String text(Object value) {
        if (value instanceof Object[] array) {
            return text(Arrays.asList(array));
        }
        return value instanceof Collection<?> list
                ? list.stream().map(String::valueOf).collect(Collectors.joining(", "))
                : asSaved(value.toString()).replace('\u00A0', ' ').strip();
    }

    /** Karaf reads its files as Latin-1, and editors save UTF-8. What was written as an escape is not UTF-8, and stays. */
    private static String asSaved(String text) {
        byte[] bytes = text.getBytes(ISO_8859_1);
        return text.chars().allMatch(character -> character < 256) && Utf8.isValid(bytes, 0, bytes.length)
                ? new String(bytes, UTF_8)
                : text;
    }

    private Object convert(Method element, String text) {
        Class<?> wanted = element.getReturnType();
        Consumer<String> check = checks.getOrDefault(element.getName(), anything -> {});
        if (wanted == String.class) {
            check.accept(text);
            return text;
        }
        if (wanted == String[].class) {
            List<String> items = Stream.of(text.split(","))
                    .map(String::strip)
                    .filter(item -> !item.isEmpty())
                    .toList();
            items.forEach(check);
            return items.toArray(String[]::new);
        }
        if (wanted == boolean.class) {
            return parseBoolean(text);
        }
        long number = parseNumber(text, element.getAnnotation(Range.class));
        return wanted == int.class ? (Object) (int) number : (Object) number;
    }

    public static boolean parseBoolean(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw ErrorCode.CONFIGURATION.because("%s is not true or false.".formatted(Printable.quote(text)));
        }
        return Boolean.parseBoolean(text);
    }

    private static long parseNumber(String text, Range range) {
        if (!text.matches("\\d{1,18}") || Long.parseLong(text) < range.min() || Long.parseLong(text) > range.max()) {
            throw ErrorCode.CONFIGURATION.because("%s is not a whole number from %d to %d."
                    .formatted(Printable.quote(text), range.min(), range.max()));
        }
        return Long.parseLong(text);
    }
}
