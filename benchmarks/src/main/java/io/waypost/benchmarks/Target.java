package io.waypost.benchmarks;

import io.nats.client.Options;
import io.waypost.benchmarks.inside.Inside;
import io.waypost.cli.internal.load.Load;
import io.waypost.cli.internal.load.LoadClient;
import io.waypost.cli.internal.load.WaypostLoadClient;
import io.waypost.client.Connector;
import io.waypost.client.Hub;
import io.waypost.client.Waypost;
import io.waypost.message.Message;
import io.waypost.transport.Pem;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The system that a trial loads, by its address, or by those of two linked servers with a comma between. */
record Target(String address, String password) {

    /** The variable that names the authority of a server's certificate. */
    static final String AUTHORITY = "WAYPOST_CA";

    Hub hub(String name) {
        Connector connector = Waypost.client(name).login(Trial.USER, password);
        return (address.startsWith("tls:") ? connector.trust(Path.of(System.getenv(AUTHORITY))) : connector)
                .connect(address);
    }

    int port() {
        return Integer.parseInt(address.replaceFirst(".*:", ""));
    }

    boolean isNats() {
        return address.matches("(nats|tls)://.*");
    }

    LoadClient topics(String name) {
        if (!isNats()) {
            return new WaypostLoadClient(hub(name));
        }
        Options.Builder options = Options.builder().server(address);
        return NatsLoadClient.connect(
                address.startsWith("tls:")
                        ? options.sslContext(Pem.context(null, Path.of(System.getenv(AUTHORITY))))
                                .build()
                        : options.build());
    }

    Message askInside(Message request) {
        try (Hub hub = hub(Trial.USER)) {
            return hub.action(Inside.ACTION).request(request).join();
        }
    }

    /** Takes an address of the form WAY@HUB. */
    double rateInside(Load load, Duration duration) {
        List<String> parts = List.of(address.split("@"));
        return new Target(parts.get(1), password)
                .askInside(Message.of(Map.of(
                        "way",
                        parts.get(0),
                        "size",
                        load.size(),
                        "subscribers",
                        load.subscribers(),
                        "millis",
                        duration.toMillis())))
                .number("rate");
    }

    /** The first client is on the first server, and all others on the second. */
    Supplier<LoadClient> across(String name) {
        List<Target> ends = Stream.of(address.split(","))
                .map(end -> new Target(end, password))
                .toList();
        AtomicInteger made = new AtomicInteger();
        return () -> made.getAndIncrement() == 0
                ? ends.getFirst().topics(name)
                : new FarSubscriber(ends.get(1).topics(name));
    }

    QueueClient queues() throws Exception {
        if (isNats()) {
            return new JetStreamClient(address);
        }
        if (address.startsWith(KafkaOwnClient.SCHEME)) {
            return new KafkaOwnClient(address);
        }
        return address.startsWith("tcp://") ? new ArtemisClient(address) : queues(WaypostQueueClient.Face.QUEUE);
    }

    QueueClient queues(WaypostQueueClient.Face face) {
        return new WaypostQueueClient(hub(Trial.USER), face);
    }
}
