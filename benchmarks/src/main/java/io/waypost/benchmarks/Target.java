package io.waypost.benchmarks;

import io.waypost.cli.internal.load.LoadClient;
import io.waypost.cli.internal.load.WaypostLoadClient;
import io.waypost.client.Hub;
import io.waypost.client.Waypost;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The system that a trial loads, by its address, or by those of two linked servers with a comma between. */
record Target(String address, String password) {

    private Hub hub(String name) {
        return Waypost.client(name).login(Trial.USER, password).connect(address);
    }

    LoadClient topics(String name) {
        return address.startsWith("nats:") ? NatsLoadClient.connect(address) : new WaypostLoadClient(hub(name));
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
        if (address.startsWith("nats:")) {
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
