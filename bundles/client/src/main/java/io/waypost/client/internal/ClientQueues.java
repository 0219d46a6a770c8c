package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.JobListener;
import io.waypost.client.Mailbox;
import io.waypost.client.internal.calls.QueuedCalls;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import io.waypost.wire.Frames;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What one client's queues and mailboxes share. Any thread may call it. */
final class ClientQueues {

    final SendQueue requests;
    final Calls calls;
    final Standings standings;
    final Puts puts;
    final Settlements settlements = new Settlements();
    final Duration timeout;

    private final Map<Integer, ClientConsumer> consumers = new ConcurrentHashMap<>();
    private volatile @Nullable QueuedCalls queuedCalls;

    ClientQueues(SendQueue requests, Calls calls, Standings standings, Tuning tuning) {
        this.requests = requests;
        this.calls = calls;
        this.standings = standings;
        this.puts = new Puts(requests, calls, tuning);
        this.timeout = tuning.timeout();
    }

    ClientQueue queue(String name) {
        return new ClientQueue(this, name);
    }

    Mailbox mailbox(String name) {
        return new ClientMailbox(this, name);
    }

    /** Made on first use, since it loads Jackson. */
    synchronized QueuedCalls queuedCalls() {
        if (queuedCalls == null) {
            queuedCalls = new QueuedCalls(this::mailbox, this::ownUser, Pending::await);
        }
        return queuedCalls;
    }

    /** A bundle's client may not have been welcomed yet. */
    private String ownUser() {
        if (calls.user().isEmpty()) {
            Pending.await(requests.request(Frames.PING, new ByteWriter(0), false).answer);
        }
        return calls.user();
    }

    /** It has yet to be opened. */
    ClientConsumer newConsumer(Wish wish, JobListener listener) {
        calls.limits().checkSize(Utf8.encode(wish.filterText()).length);
        ClientConsumer consumer =
                new ClientConsumer(this, wish, new JobReader(wish, requireNonNull(listener), settlements));
        consumers.put(consumer.queue.id, consumer);
        return consumer;
    }

    void forget(ClientConsumer consumer) {
        consumers.remove(consumer.queue.id);
    }

    Message ask(String action, Message request) {
        return Pending.await(calls.action(action, request));
    }

    void notice(String name, Message notice) {
        ClientConsumer consumer = consumers.get((int) notice.integer("inbox"));
        if (consumer != null && name.equals(QueueNames.LEASES_ENDED)) {
            consumer.leases.recall(notice.list("numbers", Long.class));
            settlements.signal();
        } else if (consumer != null) {
            consumer.ended(ErrorCode.of((int) notice.integer("code")), Printable.escape(notice.string("reason")));
        }
    }

    /** A listener that has begun a long job has not said so yet. */
    void tick() {
        puts.areUnanswered();
        consumers.values().forEach(ClientConsumer::tick);
        settlements.signal();
        Optional.ofNullable(queuedCalls).ifPresent(QueuedCalls::tick);
    }

    /** Lets listeners finish their messages, and has the hub take back the rest. */
    void close() {
        long deadline = System.nanoTime() + ClientConsumer.PATIENCE_NANOS;
        consumers.values().forEach(consumer -> consumer.reader.stop());
        consumers.values().forEach(consumer -> consumer.reader.finish(deadline, consumer::cancel));
    }
}
