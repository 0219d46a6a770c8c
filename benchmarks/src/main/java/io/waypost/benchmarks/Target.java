package io.waypost.benchmarks;

import io.waypost.cli.internal.load.LoadClient;
import io.waypost.cli.internal.load.WaypostLoadClient;
import io.waypost.client.Hub;
import io.waypost.client.Waypost;

/** The system that a trial loads, by its address. */
record Target(String address, String password) {

    private Hub hub(String name) {
        return Waypost.client(name).login(Trial.USER, password).connect(address);
    }

    LoadClient topics(String name) {
        return address.startsWith("nats:") ? NatsLoadClient.connect(address) : new WaypostLoadClient(hub(name));
    }

    QueueClient queues() throws Exception {
        if (address.startsWith("nats:")) {
            return new JetStreamClient(address);
        }
        return address.startsWith("tcp://") ? new ArtemisClient(address) : queues(WaypostQueueClient.Face.QUEUE);
    }

    QueueClient queues(WaypostQueueClient.Face face) {
        return new WaypostQueueClient(hub(Trial.USER), face);
    }
}
