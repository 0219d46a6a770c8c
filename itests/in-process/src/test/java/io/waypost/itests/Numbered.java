package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Listener;
import io.waypost.message.Message;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Publishes numbered messages, and as a listener checks that each comes once and in order, or within a counted gap. */
final class Numbered implements Listener {

    final List<Gap> gaps = new CopyOnWriteArrayList<>();
    private final AtomicLong next = new AtomicLong();
    private final AtomicLong wrong = new AtomicLong();
    private final Listener pace;

    Numbered(Listener pace) {
        this.pace = pace;
    }

    static Numbered on(Hub hub, String pattern) {
        return on(hub, pattern, delivery -> {});
    }

    static Numbered on(Hub hub, String pattern, Listener pace) {
        Numbered listener = new Numbered(pace);
        hub.subscribe(pattern, listener);
        return listener;
    }

    static Message message(long number, int size) {
        return Message.ofBody(ByteBuffer.allocate(size)
                .putLong(0, number)
                .putLong(size - 8, number)
                .array());
    }

    static void publish(Hub hub, String topic, int count, int size) {
        for (int i = 0; i < count; i++) {
            hub.publish(topic, message(i, size));
        }
        hub.flush();
    }

    @Override
    public void onDelivery(Delivery delivery) throws Exception {
        pace.onDelivery(delivery);
        ByteBuffer body = delivery.message().bodyBuffer();
        if (body.getLong(0) != next.get() || body.getLong(body.limit() - 8) != next.get()) {
            wrong.incrementAndGet();
        }
        next.incrementAndGet();
    }

    @Override
    public void onGap(Gap gap) {
        gaps.add(gap);
        next.addAndGet(gap.missed().orElse(0));
    }

    void awaitAccounted(long count) {
        await().until(next::get, seen -> seen == count);
        assertThat(wrong).hasValue(0);
    }

    void awaitAll(long count) {
        awaitAccounted(count);
        assertThat(gaps).isEmpty();
    }
}
