package io.waypost.cli.internal;

import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryJson;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The verbs that show queues and change nothing. */
public final class QueueListings {

    private QueueListings() {}

    /** Adds the cells that a table shows in place of those that JSON does. */
    private static Map<String, @Nullable Object> row(Message described, Report report) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>(described.attributes());
        if (!report.isJson()) {
            row.put(
                    "oldest",
                    !described.has("oldestAgeMillis") || described.integer("depth") == 0
                            ? ""
                            : age(described.integer("oldestAgeMillis")));
        }
        if (!report.isJson() && described.has("settings")) {
            QueueSettings settings = QueueSettings.of(described.group("settings"));
            row.put("groups", described.groups("groups").size());
            row.put("dead", row.get("deadLettered"));
            row.put(
                    "state",
                    (described.bool("paused") ? "paused" : "running")
                            + (settings.isInMemory() ? ", in memory" : "")
                            + (described.has("provider") ? ", on " + described.string("provider") : ""));
            row.put("description", settings.description());
            row.put(
                    "boundTo",
                    described.groups("bindings").stream()
                            .map(binding -> binding.string("pattern")
                                    + (binding.string("filter").isEmpty() ? "" : " where " + binding.string("filter")))
                            .toList());
        }
        return row;
    }

    private static String age(long millis) {
        Duration age = Duration.ofSeconds(millis / 1000);
        return age.toDays() > 1
                ? age.toDays() + "d"
                : age.toString().substring(2).toLowerCase(Locale.ROOT);
    }

    private static List<Map<String, @Nullable Object>> rows(List<Message> described, Report report) {
        return described.stream().map(each -> row(each, report)).toList();
    }

    @Command(name = "queue-list", description = "Lists the queues, with their depth, oldest message and consumers.")
    public static final class ListQueues implements Verb {

        @Mixin
        private Report report = new Report();

        @Override
        public void run(Terminal terminal) throws IOException {
            report.table(
                    terminal,
                    rows(terminal.ask(QueueNames.LIST, Message.EMPTY).groups("queues"), report),
                    "name",
                    "depth",
                    "inFlight",
                    "delayed",
                    "oldest",
                    "consumers",
                    "groups",
                    "dead",
                    "expired",
                    "state",
                    "boundTo",
                    "description");
        }
    }

    @Command(name = "mailbox-list", description = "Lists the mailboxes and how full they are. It shows no entry.")
    public static final class ListMailboxes implements Verb {

        @Mixin
        private Report report = new Report();

        @Override
        public void run(Terminal terminal) throws IOException {
            report.table(
                    terminal,
                    rows(terminal.ask(QueueNames.MAILBOX_LIST, Message.EMPTY).groups("mailboxes"), report),
                    "name",
                    "depth",
                    "bytes",
                    "oldest",
                    "consumers");
        }
    }

    @Command(name = "queue-groups", description = "Lists a queue's consumer groups, and how far behind each is.")
    public static final class Groups extends QueueVerb {

        @Mixin
        private Report report = new Report();

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            report.table(
                    terminal,
                    rows(describe(hub).groups("groups"), report),
                    "name",
                    "depth",
                    "inFlight",
                    "retrying",
                    "oldest",
                    "consumers",
                    "creator");
        }
    }

    @Command(
            name = "queue-browse",
            description = "Prints a queue's oldest messages, each with its time and sender, and changes nothing.",
            footerHeading = "%nExample:%n",
            footer = "  queue-browse thumbnails/dead --count 5")
    public static final class Browse extends QueueVerb {

        private static final long USUAL_COUNT = 100;

        @Mixin
        private GroupOptions group = new GroupOptions();

        @Option(
                names = {"-n", "--count"},
                paramLabel = "N",
                description = "Default: 100.")
        private long count = USUAL_COUNT;

        @Option(names = "--json", description = "Prints an object a line, as queue-export does.")
        private boolean json;

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            long shown = new Printer(terminal, json)
                    .all(
                            group.of(queue).apply(hub).atMost(count).browse(),
                            (printer, entry) ->
                                    printer.stamped(entry.message(), remarkOn(entry), EntryJson.fieldsOf(entry)));
            if (shown == USUAL_COUNT && count == USUAL_COUNT) {
                terminal.note("These are the first %d. --count shows more.".formatted(shown));
            }
        }

        private static String remarkOn(Entry entry) {
            DeadLetter fate = entry.deadLetter();
            if (fate != null) {
                return "dead%s at attempt %d: %s"
                        .formatted(
                                fate.group().isEmpty() ? "" : " for " + fate.group(), fate.attempts(), fate.reason());
            }
            return entry.due() == Entry.UNSET ? entry.topic() : "due " + Instant.ofEpochMilli(entry.due());
        }
    }
}
