package io.waypost.console.internal;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.PrometheusNaming;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Turns one status report into metrics. No label holds a client's name or a topic, and a scrape has a bounded number of series. */
final class Metrics {

    /** Of queues, and of links. */
    static final int MOST_NAMES = 100;

    private record Family(boolean counts, String help, Map<Labels, Double> values) {}

    private final Map<String, Family> families = new HashMap<>();
    private final Message parts;

    Metrics(Message status) {
        parts = status.group("parts");
        gauge(
                "build",
                "1, with the hub's name and version.",
                Labels.of("hub", status.string("name"), "version", status.string("version")),
                1);
        gauge("ready", "Whether every installed part is running.", status.bool("ready") ? 1 : 0);
        gauge(
                "problems",
                "How many the status names.",
                status.list("problems", String.class).size());
        gauge("uptime_seconds", "Since the hub started.", status.integer("uptimeSeconds"));
        gauge("clients", "Open sessions.", status.integer("clients"));
        gauge("buffered_bytes", "Of the budget for outboxes and waiting requests.", status.integer("bufferedBytes"));
        gauge("budget_bytes", "That budget.", status.integer("budgetBytes"));
        Message memory = status.group("memory");
        gauge("heap_used_bytes", "Garbage included.", memory.integer("allocatedBytes") - memory.integer("freeBytes"));
        gauge("heap_max_bytes", "What the heap may grow to.", memory.integer("availableBytes"));
        addTraffic(status.group("counters"));
        addLosses(status.group("losses"));
        if (has("console")) {
            byCause(
                    "http_errors",
                    "Answers with that status.",
                    parts.group("console").group(Failures.FIGURE));
        }
        parts.attributes().keySet().forEach(this::addFigures);
    }

    boolean has(String part) {
        return parts.has(part);
    }

    private void addTraffic(Message counters) {
        counter("received_messages", "Requests of every kind.", Labels.EMPTY, counters.integer("messagesReceived"));
        counter("received_bytes", "From all clients.", Labels.EMPTY, counters.integer("bytesReceived"));
        counter("sent_messages", "Deliveries of every kind.", Labels.EMPTY, counters.integer("messagesSent"));
        counter("sent_bytes", "To all clients.", Labels.EMPTY, counters.integer("bytesSent"));
    }

    private void addLosses(Message losses) {
        byCause("refused_requests", "Requests that the hub refused.", losses.group("refused"));
        byCause("dropped_messages", "Messages that it took and then dropped.", losses.group("dropped"));
        byCause("shed_clients", "Receivers that held up others.", losses.group("shed"));
        byCause("refused_logins", "Connections that were not let in.", losses.group("loginsRefused"));
        byCause("disconnections", "Sessions that have ended.", losses.group("disconnected"));
    }

    private void byCause(String name, String help, Message counts) {
        counts.attributes()
                .keySet()
                .forEach(cause -> counter(name, help, Labels.of("cause", cause), counts.integer(cause)));
    }

    /** Any bundle's part has its numbers here. */
    private void addFigures(String part) {
        parts.group(part).attributes().forEach((figure, value) -> {
            if (value instanceof Number number) {
                String name = snakeCase(figure).startsWith(snakeCase(part) + "_") ? figure : part + "_" + figure;
                gauge(snakeCase(name), "A figure of the status.", number);
            }
        });
    }

    private static String snakeCase(String name) {
        return name.replaceAll("(?<=[a-z0-9])(?=[A-Z])|[^A-Za-z0-9]", "_").toLowerCase(Locale.ROOT);
    }

    /** A gateway's queues come and go under names that are never used again. One on Kafka has no depth while Kafka is away. */
    void addQueue(Message queue) {
        if (QueueNames.isGateways(queue.string("name"))) {
            return;
        }
        Labels labels = Labels.of("queue", queue.string("name"));
        gauge("queue_in_flight", "Messages that consumers have.", labels, queue.integer("inFlight"));
        gauge("queue_takers", "Its consumers.", labels, queue.integer("consumers"));
        if (queue.has("depth")) {
            gauge("queue_depth", "Messages kept, for the deepest queues.", labels, queue.integer("depth"));
        }
        if (queue.has("oldestAgeMillis")) {
            gauge("queue_oldest_age_seconds", "Of its oldest message.", labels, queue.integer("oldestAgeMillis") / 1e3);
        }
    }

    /** Two hubs that have dialled each other have two links, which count as one. */
    void addLink(Message link) {
        gauge(
                "link_up",
                "Whether the link with that hub is up.",
                Labels.of("hub", link.string("hub")),
                link.string("state").equals("up") ? 1 : 0);
    }

    private void gauge(String name, String help, Number value) {
        gauge(name, help, Labels.EMPTY, value);
    }

    private void gauge(String name, String help, Labels labels, Number value) {
        add(name, new Family(false, help, new HashMap<>()), labels, value);
    }

    private void counter(String name, String help, Labels labels, long value) {
        add(name, new Family(true, help, new HashMap<>()), labels, Math.max(0, value));
    }

    private void add(String name, Family fresh, Labels labels, Number value) {
        families.computeIfAbsent(PrometheusNaming.sanitizeMetricName("waypost_" + name), none -> fresh)
                .values
                .merge(labels, value.doubleValue(), Math::max);
    }

    MetricSnapshots snapshots() {
        return new MetricSnapshots(families.entrySet().stream()
                .map(each -> snapshot(each.getKey(), each.getValue()))
                .toList());
    }

    private static MetricSnapshot snapshot(String name, Family family) {
        MetricMetadata metadata = new MetricMetadata(name, family.help);
        Stream<Map.Entry<Labels, Double>> points = family.values.entrySet().stream();
        return family.counts
                ? new CounterSnapshot(
                        metadata,
                        points.map(point -> CounterDataPointSnapshot.builder()
                                        .labels(point.getKey())
                                        .value(point.getValue())
                                        .build())
                                .toList())
                : new GaugeSnapshot(
                        metadata,
                        points.map(point -> GaugeDataPointSnapshot.builder()
                                        .labels(point.getKey())
                                        .value(point.getValue())
                                        .build())
                                .toList());
    }
}
