package io.waypost.dispatcher.config;

import io.waypost.WaypostException;
import io.waypost.text.TextFiles;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /** Why its latest changes do not apply. */
    public Optional<String> problem() {
        try {
            if (path != null && Files.exists(path)) {
                new Properties().load(new StringReader(TextFiles.read(path)));
            }
            return Optional.empty();
        } catch (IllegalArgumentException | IOException e) {
            return Optional.of("etc/%s.cfg has a stray backslash, so none of its changes apply. Write paths with /."
                    .formatted(pid));
        } catch (WaypostException e) {
            return Optional.of(e.getMessage());
        }
    }
}
