package io.waypost.dispatcher.config;

import io.waypost.WaypostException;
import io.waypost.text.Printable;
import io.waypost.text.TextFiles;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The file that a configuration came from, if it did. Karaf passes over one that it cannot parse, and tells only its log. */
public record ConfigFile(String pid, @Nullable Path path) {

    public static ConfigFile of(String pid, Map<String, ?> properties) {
        return new ConfigFile(
                pid,
                properties.get("felix.fileinstall.filename") instanceof String uri && uri.startsWith("file:")
                        ? Path.of(URI.create(uri))
                        : null);
    }

    /** Why some of it does not apply. */
    public Optional<String> problem() {
        try {
            List<String> twice = path != null && Files.exists(path) ? keysGivenTwice(TextFiles.read(path)) : List.of();
            return twice.stream()
                    .findFirst()
                    .map(key -> "etc/%s.cfg gives %s twice, and only the last counts."
                            .formatted(pid, Printable.quote(key)));
        } catch (IllegalArgumentException | IOException e) {
            return Optional.of("etc/%s.cfg has a stray backslash, so none of its changes apply. Write paths with /."
                    .formatted(pid));
        } catch (WaypostException e) {
            return Optional.of(e.getMessage());
        }
    }

    private static List<String> keysGivenTwice(String text) throws IOException {
        List<String> twice = new ArrayList<>();
        new Properties() {
            @Override
            public synchronized @Nullable Object put(Object key, Object value) {
                if (super.put(key, value) != null) {
                    twice.add(key.toString());
                }
                return null;
            }
        }.load(new StringReader(text));
        return twice;
    }
}
