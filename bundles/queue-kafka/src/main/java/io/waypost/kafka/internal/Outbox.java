package io.waypost.kafka.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queue.QueueProvider;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueSettings;
import io.waypost.time.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Hands puts to the producer in order, on a thread of its own, since that may block. Any thread may call it. */
final class Outbox implements AutoCloseable {

    /** Waits for the records of one put. Kafka calls it on one thread at a time, but for a record that it refuses at once. */
    private static final class Receipt implements Callback {

        private final QueueProvider.Outcome outcome;
        private final int count;
        private int answered;
        private @Nullable Exception failure;

        Receipt(QueueProvider.Outcome outcome, int count) {
            this.outcome = outcome;
            this.count = count;
        }

        @Override
        public synchronized void onCompletion(@Nullable RecordMetadata metadata, @Nullable Exception refusal) {
            failure = failure == null ? refusal : failure;
            if (++answered < count) {
                return;
            }
            if (failure == null) {
                outcome.stored();
                return;
            }
            WaypostException reason = Cluster.explain(failure);
            String doubt = count > 1
                    ? " Some or all of the batch may have been stored."
                    : reason.code() == ErrorCode.UNAVAILABLE ? " It may or may not have been stored." : "";
            outcome.refused(reason.code().because(reason.getMessage() + doubt));
        }

        synchronized @Nullable Exception failure() {
            return failure;
        }
    }

    private final Cluster cluster;
    private final Producer<byte[], byte[]> producer;
    private final Catalog catalog;
    private final Runnable checkReachable;
    private final Records codec = new Records();
    private final ExecutorService thread = Threads.bounded("kafka-puts", 1);
    private volatile boolean closed;
    private @Nullable Name lastName;
    private String lastTopic = "";

    Outbox(Cluster cluster, Producer<byte[], byte[]> producer, Catalog catalog, Runnable checkReachable) {
        this.cluster = cluster;
        this.producer = producer;
        this.catalog = catalog;
        this.checkReachable = checkReachable;
    }

    synchronized void put(
            Name name, Caller caller, List<Entry> entries, String onlyGroup, QueueProvider.Outcome outcome) {
        long deadline = System.nanoTime() + cluster.timeout.toNanos();
        if (closed) {
            outcome.refused(unsent(ErrorCode.UNAVAILABLE.because(Cluster.CLOSING)));
            return;
        }
        thread.execute(() -> {
            try {
                prepare(name, caller, deadline);
            } catch (RuntimeException e) {
                outcome.refused(unsent(Cluster.explain(e)));
                return;
            }
            send(entries, onlyGroup, outcome);
        });
    }

    /** The same as a future. */
    CompletableFuture<Boolean> put(Name name, Caller caller, Entry entry, String onlyGroup) {
        CompletableFuture<Boolean> stored = new CompletableFuture<>();
        put(name, caller, List.of(entry), onlyGroup, new QueueProvider.Outcome() {
            @Override
            public void stored() {
                stored.complete(true);
            }

            @Override
            public void refused(WaypostException reason) {
                stored.completeExceptionally(reason);
            }
        });
        return stored;
    }

    private static WaypostException unsent(WaypostException reason) {
        return reason.code() == ErrorCode.UNAVAILABLE
                ? ErrorCode.UNAVAILABLE.because(reason.getMessage() + " Nothing has been stored.")
                : reason;
    }

    private void prepare(Name name, Caller caller, long deadline) {
        checkReachable.run();
        if (closed || deadline - System.nanoTime() < 0) {
            throw ErrorCode.UNAVAILABLE.because(
                    closed ? Cluster.CLOSING : "Kafka has been too slow over earlier puts.");
        }
        if (!catalog.isOpen(name)) {
            catalog.open(name, caller, QueueSettings.DEFAULTS);
        }
        if (!name.equals(lastName)) {
            lastName = name;
            lastTopic = cluster.names.topicOf(name);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The receipt hears the outcome.
    private void send(List<Entry> entries, String onlyGroup, QueueProvider.Outcome outcome) {
        if (entries.isEmpty()) {
            outcome.stored();
        }
        Receipt receipt = new Receipt(outcome, entries.size());
        for (Entry entry : entries) {
            Exception earlier = receipt.failure();
            try {
                if (earlier == null) {
                    producer.send(codec.write(lastTopic, entry, onlyGroup), receipt);
                } else {
                    receipt.onCompletion(null, earlier);
                }
            } catch (RuntimeException e) {
                receipt.onCompletion(null, e);
            }
        }
    }

    /** Refuses the puts that still wait. */
    @Override
    public synchronized void close() {
        closed = true;
        thread.shutdown();
    }
}
