package io.waypost.queue.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.Keeper;
import io.waypost.broker.Wants;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.Request;
import io.waypost.message.Message;
import io.waypost.queue.internal.engine.Engine;
import io.waypost.queued.Entry;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import java.util.Set;

/** Stores publications in the queues that are bound to them. Any thread may call it. */
final class QueueKeeper {

    /** Each queue stores a copy of its own, and all must be written as one. */
    private static final long MOST_COPIED_BYTES =
            Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8);

    private final Engine engine;
    private final Clients clients;
    private final Bindings bindings;

    QueueKeeper(Engine engine, Clients clients, Bindings bindings) {
        this.engine = engine;
        this.clients = clients;
        this.bindings = bindings;
    }

    Keeper.Claim claim(Request request, TopicName topic, byte[] bytes, int from, int to) {
        Wants<Bindings.Bound> wants = bindings.wants();
        if (wants.isEmpty() || !wants.concerns(topic)) {
            return Keeper.Claim.NONE;
        }
        Client client = clients.of(request.session());
        if (client.search == null) {
            client.search = new BindingSearch();
        }
        Set<Long> queueIds = client.search.find(wants, topic, bytes, from, to, !request.isOffloaded());
        if (queueIds == null || queueIds.isEmpty()) {
            return queueIds == null ? Keeper.Claim.OFFLOAD : Keeper.Claim.NONE;
        }
        engine.checkRunning();
        ByteReader message = new ByteReader().wrap(bytes, from, to);
        message.skipSized();
        Entry entry = new Entry(
                Message.readChecked(message, client.stamp()), topic.toString(), Entry.UNSET, Entry.UNSET, null);
        int copies = copiedBytes(queueIds.size(), to - from);
        byte[] witness = request.witness();
        return (same, receivers) -> engine.submit(same.defer(copies), queues -> {
            try {
                queues.intake.publish(queueIds, entry, witness);
            } catch (WaypostException e) {
                throw e.code()
                        .because("No queue has kept what was published to %s%s. %s"
                                .formatted(
                                        Printable.quote(entry.topic()),
                                        receivers > 0 ? ", although live subscribers got it" : "",
                                        e.getMessage()));
            }
            return receivers;
        });
    }

    /** Fails if they are too many. */
    static int copiedBytes(int queues, int size) {
        long copies = (queues - 1L) * size;
        if (copies > MOST_COPIED_BYTES) {
            throw ErrorCode.LIMIT.because(
                    "%d queues are bound to this topic, and the copies of one publication may together take %d bytes, an eighth of the hub's heap."
                            .formatted(queues, MOST_COPIED_BYTES));
        }
        return (int) copies;
    }
}
