package io.waypost.cli.internal;

import io.waypost.WaypostException;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Listener;
import io.waypost.client.Observer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Passes what a listener hears to the verb's own thread. It holds little, so slow output slows the listener. */
final class Feed implements Listener, Observer, AutoCloseable {

    private static final int CAPACITY_BYTES = 256 * 1024;
    private static final int DELIVERY_OVERHEAD = 128;

    private final BlockingQueue<Object> items = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(CAPACITY_BYTES);
    private volatile boolean finished;

    private static int weigh(Delivery delivery) {
        return Math.min(CAPACITY_BYTES, delivery.message().size() + DELIVERY_OVERHEAD);
    }

    @Override
    public void onDelivery(Delivery delivery) throws InterruptedException {
        if (!finished) {
            room.acquire(weigh(delivery));
            items.add(delivery);
        }
    }

    /** A client that is turned away for good says so in a last gap, after all its messages. */
    @Override
    public void onGap(Gap gap) {
        items.add(gap.last() ? gap.code().because(gap.reason()) : gap);
    }

    @Override
    public void disconnected(WaypostException cause) {
        items.add("Lost the hub, and reconnecting. " + cause.getMessage());
    }

    @Override
    public void reconnected() {
        items.add("Reconnected.");
    }

    boolean isEmpty() {
        return items.isEmpty();
    }

    /** Returns a {@link Delivery}, a {@link Gap}, a remark or the failure that ended the client; null after the wait. */
    @Nullable
    Object take(long waitNanos) throws InterruptedException {
        Object item = items.poll(waitNanos, TimeUnit.NANOSECONDS);
        if (item instanceof Delivery delivery) {
            room.release(weigh(delivery));
        }
        return item;
    }

    @Override
    public void close() {
        finished = true;
        room.release(CAPACITY_BYTES);
    }
}
