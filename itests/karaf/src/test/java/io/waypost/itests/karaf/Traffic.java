package io.waypost.itests.karaf;

import io.waypost.WaypostException;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Listener;
import io.waypost.client.Observer;
import io.waypost.message.Message;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Remote clients that publish and ask without pause, and note anything that is lost, out of order or disconnected. */
final class Traffic implements Listener, Observer, AutoCloseable {

    private final List<String> faults = new CopyOnWriteArrayList<>();
    private final AtomicLong received = new AtomicLong();
    private final Hub sender = Clients.remote("traffic-sender");
    private final Hub receiver = Clients.remote("traffic-receiver");
    private final CompletableFuture<Long> sent;
    private volatile boolean stopped;

    Traffic() throws IOException {
        sender.observe(this);
        receiver.observe(this);
        receiver.subscribe("traffic", this);
        receiver.listen(letter -> letter.reply(letter.message()));
        sent = CompletableFuture.supplyAsync(this::send, task -> new Thread(task, "traffic").start());
    }

    private long send() {
        long count = 0;
        while (!stopped) {
            for (int i = 0; i < 20; i++) {
                sender.publish("traffic", Message.of("n", count++));
            }
            Message request = Message.of("n", count);
            if (!sender.peer("traffic-receiver").request(request).join().equals(request)) {
                faults.add("A wrong answer at " + count);
            }
        }
        sender.flush();
        return count;
    }

    @Override
    public void onDelivery(Delivery delivery) {
        if (delivery.message().integer("n") != received.getAndIncrement()) {
            faults.add("Out of order: " + delivery.message());
        }
    }

    @Override
    public void onGap(Gap gap) {
        faults.add(gap.toString());
    }

    @Override
    public void disconnected(WaypostException cause) {
        faults.add(cause.getMessage());
    }

    @Override
    public void sendFailed(WaypostException cause) {
        faults.add(cause.getMessage());
    }

    /** Stops sending, waits for the rest, and returns what went wrong. */
    List<String> finish() {
        stopped = true;
        long count = sent.join();
        Clients.awaitThat("all of %d messages".formatted(count), () -> count > 0 && received.get() == count);
        return faults;
    }

    @Override
    public void close() {
        stopped = true;
        sender.close();
        receiver.close();
    }
}
