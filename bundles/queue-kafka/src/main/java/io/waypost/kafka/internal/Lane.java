package io.waypost.kafka.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.queued.DeadLetter;
import io.waypost.queued.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.ShareConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/** One share consumer, on its own thread. It fetches a batch, and keeps Kafka's locks on that until the hub has settled it. */
final class Lane implements Runnable {

    /** A poll that starts just as the last one's records arrive fetches a second batch, out of turn. So polls are long. */
    private static final Duration POLL = Duration.ofMinutes(1);

    /** A third of the shortest lock that Kafka allows. */
    private static final long RENEWAL_NANOS = Duration.ofSeconds(5).toNanos();

    /** How long verdicts wait for the rest of their batch. One that is settled in parts costs the broker much more. */
    private static final long GATHERING_NANOS = Duration.ofMillis(100).toNanos();

    /** So many of the loans that Kafka allows are kept for storing a dead letter, which may fail. */
    private static final int SPARE_LOANS = 3;

    private final class Locked extends KafkaLoan.Borrowed {

        final ConsumerRecord<byte[], byte[]> record;

        @Nullable
        AcknowledgeType verdict;

        Locked(ConsumerRecord<byte[], byte[]> record, Entry entry) {
            loan.super(record.offset(), entry, record.deliveryCount().orElse((short) 1) - 1);
            this.record = record;
        }

        @Override
        public void acknowledge() {
            decide(AcknowledgeType.ACCEPT);
        }

        @Override
        public void giveBack(int attempts) {
            decide(AcknowledgeType.RELEASE);
        }

        private void decide(AcknowledgeType type) {
            synchronized (loan) {
                if (!ended) {
                    verdict = type;
                    decided.add(this);
                    loan.countUnsent(1);
                    if (decided.size() == 1 || decided.size() == unsettled) {
                        loan.notifyAll();
                    }
                }
            }
        }

        @Override
        boolean isLost() {
            synchronized (loan) {
                return ended;
            }
        }
    }

    final int size;

    private final SharedLoan loan;
    private final Records codec = new Records();
    private List<Locked> batch = List.of();

    /** Guarded by the loan, as are the next three. */
    private List<Locked> decided = new ArrayList<>();

    private int unsettled;
    private boolean ended;
    private @Nullable ShareConsumer<byte[], byte[]> polling;

    Lane(SharedLoan loan, int size) {
        this.loan = loan;
        this.size = size;
    }

    @Override
    public void run() {
        boolean failed = true;
        ShareConsumer<byte[], byte[]> consumer = null;
        try {
            consumer = loan.cluster.newShareConsumer(
                    loan.cluster.names.groupOf(loan.name, loan.group), size, size < SharedLoan.LARGEST_BATCH);
            consumer.subscribe(List.of(loan.cluster.names.topicOf(loan.name)));
            while (loan.awaitTurn(this) && fetch(consumer)) {
                settle(consumer);
            }
            failed = false;
        } catch (RuntimeException e) {
            loan.report(Cluster.explain(e).getMessage());
        } finally {
            end(consumer, failed);
        }
    }

    /** Closing gives back whatever is still locked. */
    private void end(@Nullable ShareConsumer<byte[], byte[]> consumer, boolean failed) {
        synchronized (loan) {
            ended = true;
            polling = null;
            loan.countUnsent(-decided.size());
            loan.borrower.lose(
                    batch.stream().filter(each -> each.verdict == null).toList());
        }
        try {
            Optional.ofNullable(consumer).ifPresent(open -> open.close(KafkaLoan.LONGEST_CLOSE));
        } catch (KafkaException e) {
            loan.report(Cluster.explain(e).getMessage());
        } finally {
            loan.ended(this, failed);
        }
    }

    /** Ends the lane if it is waiting for records. The caller holds the loan's lock. */
    void stopPolling() {
        if (polling != null) {
            polling.wakeup();
            polling = null;
        }
    }

    private boolean fetch(ShareConsumer<byte[], byte[]> consumer) {
        ConsumerRecords<byte[], byte[]> records = ConsumerRecords.empty();
        synchronized (loan) {
            polling = consumer;
            if (!loan.keeps(this)) {
                return false;
            }
        }
        try {
            while (records.isEmpty()) {
                records = consumer.poll(POLL);
            }
        } catch (WakeupException e) {
            return false;
        }
        synchronized (loan) {
            if (polling == null) {
                return false;
            }
            polling = null;
            unsettled = records.count();
        }
        batch = new ArrayList<>(records.count());
        List<Locked> lent = new ArrayList<>(records.count());
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Records.Content content = codec.read(record);
            Locked locked = new Locked(record, content.entry());
            batch.add(locked);
            if (!content.isFor(loan.group)) {
                locked.acknowledge();
            } else if (locked.earlierAttempts() >= Groups.MOST_LOANS - SPARE_LOANS) {
                locked.bury(new DeadLetter(
                        loan.group,
                        "Hubs have had it %d times without settling it, and Kafka would soon drop it."
                                .formatted(locked.earlierAttempts()),
                        locked.earlierAttempts()));
            } else {
                lent.add(locked);
            }
        }
        loan.hand(lent);
        return true;
    }

    /** Returns once nothing of the batch is left, or the loan is closed. */
    private void settle(ShareConsumer<byte[], byte[]> consumer) {
        Set<Locked> locked = new HashSet<>(batch);
        long renewal = System.nanoTime() + RENEWAL_NANOS;
        boolean closing = false;
        while (!locked.isEmpty() && !closing) {
            List<Locked> verdicts;
            synchronized (loan) {
                awaitVerdicts(renewal);
                closing = loan.closed;
                verdicts = decided;
                decided = new ArrayList<>();
                unsettled -= verdicts.size();
            }
            boolean renews = !closing && renewal - System.nanoTime() <= 0;
            try {
                for (Locked each : verdicts) {
                    consumer.acknowledge(each.record, requireNonNull(each.verdict));
                    locked.remove(each);
                }
                commit(consumer, renews ? locked : Set.of());
                loan.loans.accepted.add(
                        loan.name,
                        loan.group,
                        verdicts.stream()
                                .filter(each -> each.verdict == AcknowledgeType.ACCEPT)
                                .mapToLong(each -> each.offset));
            } finally {
                loan.countUnsent(-verdicts.size());
            }
            renewal = renews ? System.nanoTime() + RENEWAL_NANOS : renewal;
        }
        batch = List.of();
    }

    private void awaitVerdicts(long renewal) {
        while (decided.isEmpty() && !loan.closed && renewal - System.nanoTime() > 0) {
            loan.pause(renewal - System.nanoTime());
        }
        long deadline = System.nanoTime() + GATHERING_NANOS;
        while (decided.size() < unsettled && !loan.closed && !loan.isAwaited() && deadline - System.nanoTime() > 0) {
            loan.pause(deadline - System.nanoTime());
        }
    }

    /** Fails if Kafka has not taken all of it, as when the partition has moved. A renewed record has to be polled again. */
    private void commit(ShareConsumer<byte[], byte[]> consumer, Set<Locked> renewed) {
        renewed.forEach(each -> consumer.acknowledge(each.record, AcknowledgeType.RENEW));
        for (Optional<KafkaException> failure : consumer.commitSync().values()) {
            if (failure.isPresent()) {
                throw failure.get();
            }
        }
        if (!renewed.isEmpty() && consumer.poll(loan.cluster.timeout).count() != renewed.size()) {
            throw new KafkaException("It has not renewed the locks.");
        }
    }
}
