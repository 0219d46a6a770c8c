package io.waypost.kafka.internal;

import io.waypost.queue.Borrower;
import io.waypost.queue.Name;
import io.waypost.queued.Entry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Borrows from a consumer group, which gives the one partition to one hub at a time. A commit also says, as its metadata, up to
 * which offset a consumer may have seen messages, so that after a crash those come as a second attempt, and how often
 * the first has been tried.
 */
final class OrderedLoan extends KafkaLoan {

    private static final Duration POLL = Duration.ofMillis(20);
    private static final int MOST_HELD = 4000;
    private static final long MOST_BYTES = 8 << 20;
    private static final Pattern MARKS = Pattern.compile("(\\d{1,18}) (\\d{1,9})");

    private final class Fetched extends Borrowed {

        boolean acknowledged;
        boolean lost;

        Fetched(long offset, Entry entry) {
            super(offset, entry, Math.max(offset < seenBefore ? 1 : 0, offset == retried ? retries : 0));
        }

        @Override
        public void acknowledge() {
            synchronized (OrderedLoan.this) {
                acknowledged = true;
                while (!lost && !held.isEmpty() && held.getFirst().acknowledged) {
                    Fetched first = held.removeFirst();
                    heldBytes -= first.entry().message().size();
                    next = first.offset + 1;
                    settled++;
                    countUnsent(1);
                }
            }
        }

        @Override
        public void giveBack(int attempts) {
            synchronized (OrderedLoan.this) {
                if (!lost && attempts == earlierAttempts()) {
                    untried = Math.min(untried, offset);
                } else if (!lost && offset == next) {
                    retried = offset;
                    retries = attempts;
                }
            }
        }

        @Override
        boolean isLost() {
            synchronized (OrderedLoan.this) {
                return lost;
            }
        }
    }

    private final TopicPartition partition;
    private final Records codec = new Records();

    /** Guarded by this, as is all below. */
    private final Deque<Fetched> held = new ArrayDeque<>();

    private long heldBytes;
    private boolean reading;
    private int settled;

    /** The first offset that is not settled, or -1 until something has been fetched. */
    private long next = -1;

    /** The ends of what earlier readers may have given to consumers, and of what this one has fetched. */
    private long seenBefore;

    private long fetched;
    private long untried = Long.MAX_VALUE;

    /** The message that was first when a reader left, and its attempts. */
    private long retried = -1;

    private int retries;

    OrderedLoan(Loans loans, Name name, String group, Borrower borrower) {
        super(loans, name, group, borrower);
        this.partition = new TopicPartition(cluster.names.topicOf(name), 0);
    }

    /** No other hub could use what this one has fetched ahead. */
    @Override
    public void demand(boolean more, int window) {}

    @Override
    synchronized boolean tick() {
        if (!reading && !closed) {
            reading = cluster.startReader(this::read);
            if (!reading) {
                reportNoReader();
            }
        }
        return reading || !closed;
    }

    private void read() {
        try {
            var consumer = cluster.newConsumer(cluster.names.groupOf(name, group));
            try {
                follow(consumer);
            } finally {
                loseAll();
                consumer.close(CloseOptions.timeout(LONGEST_CLOSE));
            }
        } catch (RuntimeException e) {
            report(Cluster.explain(e).getMessage());
        } finally {
            synchronized (this) {
                reading = false;
            }
        }
    }

    private void follow(Consumer<byte[], byte[]> consumer) {
        consumer.subscribe(List.of(partition.topic()), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                if (partitions.contains(partition)) {
                    loseAll();
                }
            }

            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
        });
        for (boolean last = false; !last; ) {
            boolean full;
            synchronized (this) {
                last = closed;
                full = held.size() >= MOST_HELD || heldBytes >= MOST_BYTES;
            }
            if (full) {
                consumer.pause(consumer.assignment());
            } else {
                consumer.resume(consumer.assignment());
            }
            List<ConsumerRecord<byte[], byte[]>> records =
                    last ? List.of() : consumer.poll(POLL).records(partition);
            if (!records.isEmpty() && isFirstFetch()) {
                OffsetAndMetadata committed =
                        consumer.committed(Set.of(partition)).get(partition);
                begin(records.getFirst().offset(), committed == null ? "" : committed.metadata());
            }
            List<Fetched> lent = hold(records);
            commit(consumer, last || !records.isEmpty());
            if (!lent.isEmpty()) {
                borrower.receive(lent);
            }
        }
    }

    private synchronized boolean isFirstFetch() {
        return next < 0;
    }

    private synchronized void begin(long offset, String seen) {
        next = offset;
        Matcher marks = MARKS.matcher(seen);
        seenBefore = marks.matches() ? Long.parseLong(marks.group(1)) : 0;
        retries = marks.matches() ? Integer.parseInt(marks.group(2)) : 0;
        retried = offset;
        untried = Long.MAX_VALUE;
    }

    private List<Fetched> hold(List<ConsumerRecord<byte[], byte[]>> records) {
        List<Fetched> lent = new ArrayList<>(records.size());
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Records.Content content = codec.read(record);
            synchronized (this) {
                Fetched message = new Fetched(record.offset(), content.entry());
                held.add(message);
                heldBytes += content.entry().message().size();
                fetched = record.offset() + 1;
                if (content.isFor(group)) {
                    lent.add(message);
                } else {
                    message.acknowledge();
                }
            }
        }
        return lent;
    }

    private void commit(Consumer<byte[], byte[]> consumer, boolean anyway) {
        OffsetAndMetadata progress;
        int count;
        synchronized (this) {
            if (next < 0 || (settled == 0 && !anyway)) {
                return;
            }
            progress = new OffsetAndMetadata(
                    next, Math.max(seenBefore, Math.min(fetched, untried)) + " " + (retried == next ? retries : 0));
            count = settled;
            settled = 0;
        }
        try {
            consumer.commitSync(Map.of(partition, progress));
        } finally {
            countUnsent(-count);
        }
    }

    private synchronized void loseAll() {
        held.forEach(message -> message.lost = true);
        borrower.lose(List.copyOf(held));
        held.clear();
        heldBytes = 0;
        countUnsent(-settled);
        settled = 0;
        next = -1;
    }
}
