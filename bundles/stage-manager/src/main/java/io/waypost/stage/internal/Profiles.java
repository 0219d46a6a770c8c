package io.waypost.stage.internal;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.config.ConfigFile;
import io.waypost.dispatcher.config.Settings;
import io.waypost.text.Printable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the profiles from the configuration. One with a mistake stays as it was, or cannot be used. For one thread at a time. */
final class Profiles {

    static final String PID = "io.waypost.stage";

    private static final Logger LOG = LoggerFactory.getLogger(Profiles.class);
    private static final Pattern KEY =
            Pattern.compile("profile\\.([A-Za-z0-9][\\w-]{0,63})\\.(\\w+|environment\\.[A-Za-z_]\\w*)");
    private static final String VARIABLE_PREFIX = "environment.";
    private static final Pattern CONTAINERS_OWN =
            Pattern.compile("(service|component|felix|osgi|org\\.apache)\\..*|\uFEFF#?");
    private static final Map<String, Consumer<String>> CHECKS =
            Map.of("arguments", Profile::split, "restart", Profile.Restart::parse);

    private final Map<String, Settings<ProfileConfig>> settings = new HashMap<>();
    private final Map<String, Profile> usable = new TreeMap<>();
    private final Map<String, String> unusable = new HashMap<>();
    private List<String> problems = List.of();
    private ConfigFile file = new ConfigFile(PID, null);

    void apply(Map<String, ?> properties) {
        List<String> found = new ArrayList<>();
        Map<String, Map<String, String>> groups = new TreeMap<>();
        properties.forEach((key, value) -> {
            Matcher parts = KEY.matcher(key.replace("\uFEFF", ""));
            if (parts.matches()) {
                groups.computeIfAbsent(parts.group(1), name -> new HashMap<>())
                        .put(parts.group(2), Settings.text(value));
            } else if (!CONTAINERS_OWN.matcher(key).matches()) {
                found.add(logged(
                        ("etc/%s.cfg: %s is not a setting. Write profile.NAME.KEY or profile.NAME.environment.VARIABLE, with a name"
                                        + " of letters, digits, dashes and underscores.")
                                .formatted(PID, Printable.quote(key))));
            }
        });
        settings.keySet().retainAll(groups.keySet());
        usable.keySet().retainAll(groups.keySet());
        unusable.clear();
        groups.forEach((name, keys) -> found.addAll(read(name, keys)));
        problems = List.copyOf(found);
        file = ConfigFile.of(PID, properties);
    }

    private static String logged(String problem) {
        LOG.error(problem);
        return problem;
    }

    private List<String> read(String name, Map<String, String> keys) {
        Map<String, String> environment = new HashMap<>();
        Map<String, String> others = new HashMap<>();
        keys.forEach((key, value) -> {
            if (key.startsWith(VARIABLE_PREFIX)) {
                environment.put(key.substring(VARIABLE_PREFIX.length()), Profile.unquoted(value));
            } else {
                others.put(key, value);
            }
        });
        String prefix = "profile.%s.".formatted(name);
        Settings<ProfileConfig> own =
                settings.computeIfAbsent(name, none -> new Settings<>(ProfileConfig.class, PID, prefix, CHECKS));
        ProfileConfig config = own.apply(others);
        List<String> found = new ArrayList<>(own.problems());
        if (config.command().isEmpty() || config.role().length == 0) {
            found.add(logged("etc/%s.cfg: %scommand and %srole must both be set.".formatted(PID, prefix, prefix)));
        }
        if (found.isEmpty()) {
            usable.put(name, new Profile(name, config, environment));
        } else if (!usable.containsKey(name)) {
            unusable.put(name, found.getFirst());
        }
        String outcome = usable.containsKey(name) ? " The profile stays as it was." : " The profile cannot be used.";
        found.replaceAll(problem -> problem + outcome);
        return found;
    }

    Optional<Profile> find(String name) {
        return Optional.ofNullable(usable.get(name));
    }

    Profile require(String name) {
        if (unusable.containsKey(name)) {
            throw ErrorCode.CONFIGURATION.because(
                    "The profile %s has a mistake. %s".formatted(name, unusable.get(name)));
        }
        return find(name)
                .orElseThrow(() -> ErrorCode.INVALID.because("There is no profile %s. %s"
                        .formatted(
                                Printable.quote(name),
                                usable.isEmpty()
                                        ? "The operator defines them in etc/%s.cfg.".formatted(PID)
                                        : "There are: %s.".formatted(String.join(", ", usable.keySet())))));
    }

    Collection<Profile> all() {
        return usable.values();
    }

    List<String> problems() {
        return Stream.concat(problems.stream(), file.problem().stream()).toList();
    }
}
