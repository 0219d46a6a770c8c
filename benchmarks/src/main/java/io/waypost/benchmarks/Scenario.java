package io.waypost.benchmarks;

import io.waypost.cli.internal.load.Load;
import io.waypost.cli.internal.load.RequestLoad;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One row of the comparison.
 *
 * @param latency whether its figure is nanoseconds, and not messages a second
 * @param target the least ratio that Waypost aims for, where more is better for it
 */
record Scenario(String name, Measurement measurement, boolean latency, double target) {

    /** Takes one figure from one system, after a warm-up as long as the measurement. */
    interface Measurement {
        double take(Target system, Duration duration) throws Exception;
    }

    static final double NO_TARGET = 0;

    static final List<Scenario> ALL = List.of(
            rate(16, 1, 1, 3),
            rate(16, 10, 1, 3),
            rate(16, 100, 1, 3),
            rate(16, 1, 100_000, 3),
            rate(128, 1, 1, 3),
            rate(128, 10, 1, 3),
            rate(128, 100, 1, 3),
            rate(128, 1, 100_000, 3),
            rate(4096, 1, 1, 1.2),
            rate(4096, 10, 1, 1.2),
            latency(1),
            new Scenario(
                    "128 B, 100 publishers at 100,000 a second in all, p99",
                    (system, duration) -> new PacedLoad(128, 100, 100_000)
                            .latencyNanos(() -> system.topics("bench"), duration.multipliedBy(2), duration)
                            .getValueAtPercentile(99),
                    true,
                    1),
            new Scenario(
                    "128 B requests, 100 in flight",
                    (system, duration) -> new RequestLoad(128, 100)
                            .measure(system::topics, duration, duration)
                            .answersASecond(),
                    false,
                    2),
            new Scenario(
                    "128 B requests, one at a time, p99",
                    (system, duration) -> new RequestLoad(128, 1)
                            .measure(system::topics, duration, duration)
                            .latencyNanos()
                            .getValueAtPercentile(99),
                    true,
                    1));

    /** Measured beside {@link #UNFILTERED} on the same hub, since NATS has no filters. */
    static final List<Scenario> FILTERED = List.of(
            quotes("100,000 filters, every event matches one", true, 0),
            quotes("100,000 filters, one event in ten matches", true, 9));

    static final Scenario UNFILTERED = quotes("no filter", false, 0);

    private static final QueueLoad SMALL = new QueueLoad(128, 2000, 1);

    static final Scenario QUEUED = through("queue, 128 B, 2,000 in flight", SMALL, 2);

    /** Measured beside JetStream and Artemis. */
    static final List<Scenario> QUEUES = List.of(
            QUEUED,
            new Scenario(
                    "queue, 128 B, putting alone",
                    (system, duration) -> SMALL.putsASecond(system::queues, duration),
                    false,
                    2),
            new Scenario(
                    "queue, 128 B, consuming alone",
                    (system, duration) -> SMALL.takesASecond(system::queues, duration),
                    false,
                    2),
            through("queue, 128 B, one at a time", new QueueLoad(128, 1, 1), NO_TARGET),
            through("queue, 4 KiB, 2,000 in flight", new QueueLoad(4096, 2000, 1), NO_TARGET),
            through("queue, 128 B, 1,000 queues", new QueueLoad(128, 2000, 1000), NO_TARGET));

    /** Measured beside {@link #QUEUED} on the same hub. */
    static final List<Scenario> FACES = List.of(
            face("queued calls, 128 B, 2,000 in flight", WaypostQueueClient.Face.CALLS),
            face("queued mail, 128 B, 2,000 in flight", WaypostQueueClient.Face.MAILBOX));

    /** Measured beside Kafka's own clients on the same broker. They warm up for longer, since a new group takes seconds to start. */
    static final List<Scenario> KAFKA = List.of(
            onKafka("kafka, 128 B, 2,000 in flight", SMALL, 0.7),
            onKafka("kafka, 4 KiB, 2,000 in flight", new QueueLoad(4096, 2000, 1), 0.7),
            onKafka("kafka, 128 B, one at a time", new QueueLoad(128, 1, 1), NO_TARGET));

    /** Measured beside two routed servers. */
    static final List<Scenario> ONE_LINK = List.of(
            across("overlay, one link, 128 B", new Load(128, 1, 1), 2),
            across("overlay, one link, 128 B, 1 to 10", new Load(128, 10, 1), NO_TARGET),
            across("overlay, one link, 128 B, 10,000 topics", new Load(128, 1, 10_000), NO_TARGET),
            across("overlay, one link, 4 KiB", new Load(4096, 1, 1), NO_TARGET),
            new Scenario(
                    "overlay, one link, 128 B, one at a time, p99",
                    (system, duration) -> new Load(128, 1, 1)
                            .latencyNanos(system.across("bench"), duration, duration)
                            .getValueAtPercentile(99),
                    true,
                    NO_TARGET));

    /** Measured beside the same two, since NATS routes no further than one hop. */
    static final List<Scenario> THREE_LINKS =
            List.of(across("overlay, three links, 128 B", new Load(128, 1, 1), NO_TARGET));

    /** Measured beside Mosquitto and Artemis. */
    static final List<Scenario> MQTT = List.of(
            mqtt("mqtt, QoS 0, 1 to 1", new MqttLoad(0, 1, false), 20),
            mqtt("mqtt, QoS 0, 1 to 100", new MqttLoad(0, 100, false), 20),
            mqtt("mqtt, QoS 1, 1 to 1", new MqttLoad(1, 1, false), 5),
            mqtt("mqtt, QoS 1, to a persistent session", new MqttLoad(1, 1, true), 2));

    static final List<Scenario> MQTT_BESIDE_NATS = List.of(new Scenario(
            "mqtt beside NATS, QoS 0, 1 to 1",
            (system, duration) -> system.isNats()
                    ? RawNatsLoad.deliveriesASecond(system, duration)
                    : new MqttLoad(0, 1, false).deliveriesASecond(system, duration),
            false,
            1));

    static final List<Scenario> TLS = Stream.of(
                    rate(16, 1, 1, 2),
                    rate(128, 1, 1, 2),
                    rate(128, 10, 1, 2),
                    rate(4096, 1, 1, NO_TARGET),
                    latency(NO_TARGET))
            .map(load -> load.over("tls"))
            .toList();

    /** Measured in the hub's container, beside Event Admin there. */
    static final List<Scenario> INSIDE = Stream.of(new Load(128, 1, 1), new Load(128, 10, 1))
            .map(load -> new Scenario(
                    "in the container, 128 B, 1 to " + load.subscribers(),
                    (system, duration) -> system.rateInside(load, duration),
                    false,
                    5))
            .toList();

    /** Each is measured on the listener that its name starts with, beside the same load over {@code ka}. */
    static final List<Scenario> TRANSPORTS = Stream.of("tcp", "udp")
            .flatMap(type ->
                    Stream.of(rate(128, 1, 1, NO_TARGET), latency(NO_TARGET)).map(load -> load.over(type)))
            .toList();

    private Scenario over(String transport) {
        return new Scenario(transport + ", " + name, measurement, latency, target);
    }

    private static Scenario mqtt(String name, MqttLoad load, double target) {
        return new Scenario(name, load::deliveriesASecond, false, target);
    }

    private static Scenario across(String name, Load load, double target) {
        return new Scenario(
                name,
                (system, duration) -> load.deliveriesASecond(system.across("bench"), duration, duration),
                false,
                target);
    }

    private static Scenario latency(double target) {
        return new Scenario(
                "128 B, one at a time, p99",
                (system, duration) -> new Load(128, 1, 1)
                        .latencyNanos(() -> system.topics("bench"), duration, duration)
                        .getValueAtPercentile(99),
                true,
                target);
    }

    private static Scenario through(String name, QueueLoad load, double target) {
        return new Scenario(
                name, (system, duration) -> load.throughASecond(system::queues, duration, duration), false, target);
    }

    private static Scenario onKafka(String name, QueueLoad load, double target) {
        return new Scenario(
                name,
                (system, duration) -> load.throughASecond(system::queues, duration.multipliedBy(4), duration),
                false,
                target);
    }

    private static Scenario face(String name, WaypostQueueClient.Face face) {
        return new Scenario(
                name,
                (system, duration) -> SMALL.throughASecond(() -> system.queues(face), duration, duration),
                false,
                NO_TARGET);
    }

    static Scenario named(String name) {
        return Stream.of(
                        ALL,
                        FILTERED,
                        QUEUES,
                        FACES,
                        ONE_LINK,
                        THREE_LINKS,
                        TRANSPORTS,
                        MQTT,
                        MQTT_BESIDE_NATS,
                        TLS,
                        INSIDE,
                        KAFKA,
                        List.of(UNFILTERED))
                .flatMap(List::stream)
                .filter(scenario -> scenario.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Counts events taken in. It warms up for longer, since subscribing leaves compilers and collectors much to do. */
    private static Scenario quotes(String name, boolean filtered, int misses) {
        return new Scenario(
                name,
                (system, duration) -> (1 + misses)
                        * new Load(128, 1, 1)
                                .deliveriesASecond(
                                        () -> new ContentLoadClient(system.topics("bench"), filtered, misses),
                                        duration.multipliedBy(4),
                                        duration),
                false,
                1.0 / 3);
    }

    private static Scenario rate(int size, int subscribers, int topics, double target) {
        String shape = topics > 1 ? String.format(Locale.ROOT, "%,d topics", topics) : "1 to " + subscribers;
        return new Scenario(
                "%d B, %s".formatted(size, shape),
                (system, duration) -> new Load(size, subscribers, topics)
                        .deliveriesASecond(() -> system.topics("bench"), duration, duration),
                false,
                target);
    }

    double ratio(double waypost, double peer) {
        return latency ? peer / waypost : waypost / peer;
    }

    /** The median and the range. */
    String show(List<Double> figures) {
        boolean thousands = !latency && name.matches("(queue|mqtt|kafka).*");
        String number = latency || (thousands && median(figures) >= 1e5) ? "%,.0f" : thousands ? "%.1f" : "%.2f";
        double scale = latency || thousands ? 1e3 : 1e6;
        return String.format(
                Locale.ROOT,
                number + (latency ? " us (" : thousands ? " k/s (" : " M/s (") + number + " to " + number + ")",
                median(figures) / scale,
                Collections.min(figures) / scale,
                Collections.max(figures) / scale);
    }

    static double median(List<Double> figures) {
        List<Double> sorted = figures.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }
}
