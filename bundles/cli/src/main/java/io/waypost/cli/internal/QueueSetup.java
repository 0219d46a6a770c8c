package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.cli.Terminal;
import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import io.waypost.text.Printable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs that make a queue and say how it works. */
public final class QueueSetup {

    private QueueSetup() {}

    @Command(
            name = "queue-create",
            description = "Makes a queue, or changes the settings that are given.",
            footerHeading = "%nExample:%n",
            footer = "  queue-create thumbnails --description 'Images to shrink' --max-messages 100000 --group audit")
    public static final class Create extends QueueVerb {

        private QueueSettings settings = QueueSettings.DEFAULTS;

        @Option(
                names = "--group",
                paramLabel = "GROUP",
                description = "Adds a group, which then misses nothing while it has no consumer.")
        private List<String> groups = new ArrayList<>();

        @Option(names = "--description", paramLabel = "TEXT", description = "What it is for.")
        private @Nullable String description;

        @Option(names = "--in-memory", description = "Keeps messages only while the hub runs.")
        private boolean inMemory;

        @Option(names = "--max-messages", paramLabel = "N", description = "Refuses more. Default: 0, no cap.")
        private @Nullable Long maxMessages;

        @Option(names = "--max-bytes", paramLabel = "N", description = "Refuses more. Default: 0, no cap.")
        private @Nullable Long maxBytes;

        @Option(
                names = "--max-attempts",
                paramLabel = "N",
                description = "Failures that make a dead letter; 0 is never. Default: 5.")
        private @Nullable Long maxAttempts;

        @Option(
                names = "--back-off",
                paramLabel = "DURATION",
                description = "The pause after a first failure, which then doubles. Default: 1s.")
        private @Nullable Duration backOff;

        @Option(
                names = "--lease",
                paramLabel = "DURATION",
                description = "How long a consumer may have a message. Default: 30s.")
        private @Nullable Duration lease;

        @Option(
                names = "--ttl",
                paramLabel = "DURATION",
                description = "Makes a dead letter of what waits so long. Default: 0, never.")
        private @Nullable Duration timeToLive;

        @Option(
                names = "--key-window",
                paramLabel = "DURATION",
                description = "How long an idempotency key is remembered. Default: 1d.")
        private @Nullable Duration keyWindow;

        private <T> void set(@Nullable T value, BiFunction<QueueSettings, T, QueueSettings> setting) {
            if (value != null) {
                settings = setting.apply(settings, value);
            }
        }

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            set(description, QueueSettings::description);
            set(maxMessages, QueueSettings::maxMessages);
            set(maxBytes, QueueSettings::maxBytes);
            set(maxAttempts, QueueSettings::maxAttempts);
            set(backOff, QueueSettings::backOff);
            set(lease, QueueSettings::lease);
            set(timeToLive, QueueSettings::timeToLive);
            set(keyWindow, QueueSettings::keyWindow);
            boolean isNew =
                    hub.queue(queue).create(inMemory ? settings.inMemory() : settings, groups.toArray(String[]::new));
            say(terminal, isNew ? "Made the queue %s." : "The queue %s was there, and now has what was given.");
        }
    }

    @Command(
            name = "queue-bind",
            description = "Has a queue keep whatever is published to some topics.",
            footerHeading = "%nExample:%n",
            footer = "  queue-bind alarms 'plant/+/temperature' --where 'celsius > 30'")
    public static final class Bind extends QueueVerb {

        @Parameters(
                index = "1",
                paramLabel = "PATTERN",
                description = "A topic, with + for one level and a final # for any number.")
        private String pattern = "";

        @Option(names = "--where", paramLabel = "FILTER", description = "Only the messages that match it.")
        private @Nullable String where;

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            boolean isNew = hub.queue(queue).bind(pattern, Sub.filterOf(where));
            say(
                    terminal,
                    isNew ? "The queue %s is bound to %s." : "The queue %s was bound to %s already.",
                    Printable.quote(pattern));
        }
    }

    @Command(name = "queue-unbind", description = "Ends a queue's bindings to a pattern. What it has kept stays.")
    public static final class Unbind extends QueueVerb {

        @Parameters(index = "1", paramLabel = "PATTERN", description = "As it was bound.")
        private String pattern = "";

        @Option(names = "--where", paramLabel = "FILTER", description = "Only the binding with this filter.")
        private @Nullable String where;

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            MessageQueue named = hub.queue(queue);
            if (where == null ? named.unbind(pattern) == 0 : !named.unbind(pattern, Sub.filterOf(where))) {
                throw ErrorCode.NOT_FOUND.because(
                        "The queue %s has no such binding. queue-list shows those that it has."
                                .formatted(Printable.quote(queue)));
            }
            say(terminal, "The queue %s is unbound from %s.", Printable.quote(pattern));
        }
    }

    @Command(
            name = "queue-forward",
            description =
                    "Has a queue hand its messages on to a queue on another hub. That is a group, which queue-group-delete ends.",
            footerHeading = "%nExample:%n",
            footer = "  queue-forward alarms @hq/alarms")
    public static final class Forward extends QueueVerb {

        @Parameters(index = "1", paramLabel = "@HUB/QUEUE", description = "Made there if it is not there.")
        private String target = "";

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            boolean isNew = ask(hub, QueueNames.FORWARD, Map.of("to", target)).bool("created");
            say(
                    terminal,
                    isNew ? "The queue %s forwards to %s." : "The queue %s forwarded to %s already.",
                    Printable.quote(target));
        }
    }

    @Command(name = "queue-pause", description = "Stops a queue's deliveries. It goes on accepting messages.")
    public static final class Pause extends QueueVerb {

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            say(terminal, hub.queue(queue).pause() ? "The queue %s is paused." : "The queue %s was paused already.");
        }
    }

    @Command(name = "queue-resume", description = "Lets a paused queue deliver again.")
    public static final class Resume extends QueueVerb {

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            say(terminal, hub.queue(queue).resume() ? "The queue %s is running." : "The queue %s was not paused.");
        }
    }
}
