package io.waypost.cli.internal;

import io.waypost.cli.Report;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts a status report into words, as rows of a label and a value. */
final class StatusRows {

    private final List<List<String>> rows = new ArrayList<>();

    StatusRows(Message status, boolean all) {
        addIdentity(status);
        add("Clients", status.integer("clients"));
        Message parts = status.group("parts");
        for (String part : parts.attributes().keySet()) {
            parts.group(part).attributes().forEach((figure, value) -> {
                if (!figure.equals("settings")) {
                    addUnlessEmpty(label(figure), value instanceof Map<?, ?> counts ? withoutZeros(counts) : value);
                }
            });
        }
        addMemory(status);
        addLosses(status.group("losses"));
        for (Message shed : status.groups("shed")) {
            add(
                    "Shed",
                    "%s (user %s), %d times. %s"
                            .formatted(
                                    Printable.quote(shed.string("name")),
                                    shed.string("user"),
                                    shed.integer("count"),
                                    shed.string("reason")));
        }
        status.list("problems", String.class).forEach(problem -> add("Problem", problem));
        if (all) {
            addSettings("", status.group("settings"));
            parts.attributes().keySet().stream()
                    .filter(part -> parts.group(part).attributes().get("settings") instanceof Map)
                    .forEach(part -> addSettings(part + ".", parts.group(part).group("settings")));
            addCounters(status.group("counters"));
            (status.has("connections") ? status.groups("connections") : List.<Message>of())
                    .forEach(this::addConnection);
        }
    }

    List<List<String>> rows() {
        return rows;
    }

    private void add(String label, @Nullable Object value) {
        rows.add(List.of(label, Report.cell(value)));
    }

    private void addUnlessEmpty(String label, @Nullable Object value) {
        if (!Report.cell(value).isEmpty()) {
            add(label, value);
        }
    }

    /** Turns {@code lastError} into {@code Last error}. */
    private static String label(String attribute) {
        String words =
                attribute.replaceAll("(?<=\\p{Lower})(?=\\p{Upper})", " ").toLowerCase(Locale.ROOT);
        return Printable.escape(words.isEmpty() ? "" : Character.toUpperCase(words.charAt(0)) + words.substring(1));
    }

    private void addIdentity(Message status) {
        add("Hub", "%s, Waypost %s".formatted(status.string("name"), status.string("version")));
        add("State", status.bool("ready") ? "ready" : "not ready");
        add(
                "Up for",
                Duration.ofSeconds(status.integer("uptimeSeconds"))
                        .toString()
                        .substring(2)
                        .toLowerCase(Locale.ROOT));
        List<String> listeners = status.list("listeners", String.class);
        add("Listening on", listeners.isEmpty() ? "nothing" : listeners);
        addUnlessEmpty("Advertised as", status.string("advertisedHost"));
        add("Key", status.string("key"));
        status.group("identity").attributes().forEach((name, value) -> {
            if (!status.has(name)) {
                add(label(name), value);
            }
        });
    }

    private void addMemory(Message status) {
        add(
                "Buffered",
                "%d of %d KiB".formatted(status.integer("bufferedBytes") >> 10, status.integer("budgetBytes") >> 10));
        Message memory = status.group("memory");
        add(
                "Heap",
                "%d MiB allocated, of which %d free; %d available"
                        .formatted(
                                memory.integer("allocatedBytes") >> 20,
                                memory.integer("freeBytes") >> 20,
                                memory.integer("availableBytes") >> 20));
    }

    private void addLosses(Message losses) {
        for (String kind : losses.attributes().keySet()) {
            addUnlessEmpty(
                    kind.equals("shed") ? "Shed by cause" : label(kind),
                    withoutZeros(losses.group(kind).attributes()));
        }
    }

    private static List<String> withoutZeros(Map<?, ?> counts) {
        return counts.entrySet().stream()
                .filter(count -> !Objects.equals(count.getValue(), 0L))
                .map(count -> count.getKey() + ": " + Report.cell(count.getValue()))
                .toList();
    }

    private void addSettings(String prefix, Message settings) {
        settings.attributes().forEach((key, value) -> add("Setting", prefix + key + " = " + Report.cell(value)));
    }

    private void addCounters(Message counters) {
        add(
                "Received",
                "%d messages, %d bytes; %d dropped, %d corrupted, %d unforwardable"
                        .formatted(
                                counters.integer("messagesReceived"),
                                counters.integer("bytesReceived"),
                                counters.integer("receivedDropped"),
                                counters.integer("receivedCorrupted"),
                                counters.integer("unforwardable")));
        add(
                "Sent",
                "%d messages, %d bytes; %d dropped, %d corrupted"
                        .formatted(
                                counters.integer("messagesSent"),
                                counters.integer("bytesSent"),
                                counters.integer("sentDropped"),
                                counters.integer("sentCorrupted")));
    }

    private void addConnection(Message client) {
        add("", "");
        add("Client", "%s, from %s since %s".formatted(who(client), client.string("from"), client.string("since")));
        addUnlessEmpty("Attributes", client.attributes().get("attributes"));
        addUnlessEmpty(
                "Linked with",
                client.groups("links").stream().map(StatusRows::who).toList());
        addCounters(client.group("counters"));
        addUnlessEmpty("Last error", client.string("lastError"));
    }

    private static String who(Message client) {
        return "%s (user %s, %s)"
                .formatted(Printable.quote(client.string("name")), client.string("user"), client.string("address"));
    }
}
