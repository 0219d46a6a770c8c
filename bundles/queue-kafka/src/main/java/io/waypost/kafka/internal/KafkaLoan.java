package io.waypost.kafka.internal;

import io.waypost.queue.Borrower;
import io.waypost.queue.Loan;
import io.waypost.queue.Name;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.Entry;
import io.waypost.text.Printable;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What both ways of reading a group share. Its lock guards its messages' verdicts. Any thread may call it. */
abstract class KafkaLoan implements Loan {

    static final Duration LONGEST_CLOSE = Duration.ofSeconds(3);

    private static final Logger LOG = LoggerFactory.getLogger(KafkaLoan.class);
    private static final Duration RETRY = Duration.ofSeconds(1);

    /** A record that this hub has. */
    abstract class Borrowed implements Lent {

        final long offset;
        private final Entry entry;
        private final int earlierAttempts;

        Borrowed(long offset, Entry entry, int earlierAttempts) {
            this.offset = offset;
            this.entry = entry;
            this.earlierAttempts = earlierAttempts;
        }

        @Override
        public Entry entry() {
            return entry;
        }

        @Override
        public int earlierAttempts() {
            return earlierAttempts;
        }

        /** Whether Kafka will lend it again, whatever is said of it. */
        abstract boolean isLost();

        /** It stays with this hub until its dead letter is stored. */
        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
        public void bury(DeadLetter fate) {
            // A dead letter keeps the group that it is to be replayed for.
            Entry letter = name.source().equals(name) || entry.deadLetter() == null ? entry.as(fate) : entry;
            loans.bury(name, letter).whenComplete((stored, failure) -> {
                if (failure == null) {
                    acknowledge();
                } else if (!isLost()) {
                    report("A dead letter cannot be stored. " + failure.getMessage());
                    loans.ticker.after(RETRY, () -> bury(fate));
                }
            });
        }
    }

    final Loans loans;
    final Cluster cluster;
    final Name name;
    final String group;
    final Borrower borrower;

    /** Guarded by this. */
    boolean closed;

    /** How many verdicts Kafka has yet to confirm. */
    private int unsent;

    private int awaiting;

    private volatile String problem = "";
    private volatile long problemEnd;

    KafkaLoan(Loans loans, Name name, String group, Borrower borrower) {
        this.loans = loans;
        this.cluster = loans.cluster;
        this.name = name;
        this.group = group;
        this.borrower = borrower;
    }

    /** Several times a second. Returns false once it is closed and its readers have ended. */
    abstract boolean tick();

    synchronized void countUnsent(int more) {
        unsent += more;
        if (unsent == 0) {
            notifyAll();
        }
    }

    /** Gives Kafka a moment to hear what has been settled, so that a look at the queue shows it. */
    synchronized void awaitSent() {
        long deadline = System.nanoTime() + RETRY.toNanos();
        awaiting++;
        notifyAll();
        try {
            while (unsent > 0 && deadline - System.nanoTime() > 0) {
                pause(deadline - System.nanoTime());
            }
        } finally {
            awaiting--;
        }
    }

    synchronized boolean isAwaited() {
        return awaiting > 0;
    }

    /** Waits for any change, with the lock held. */
    void pause(long nanos) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** Has the hub's status show that for a while. */
    void report(String sentence) {
        if (!problem().equals(Optional.of(describe(sentence)))) {
            LOG.warn("{}", describe(sentence));
        }
        problem = sentence;
        problemEnd = System.nanoTime() + 5 * RETRY.toNanos();
    }

    void reportNoReader() {
        report("The hub may have %d of Kafka's consumers (maxReaders).".formatted(cluster.config.maxReaders()));
    }

    private String describe(String sentence) {
        return "The group %s of the %s is held up. %s".formatted(Printable.quote(group), name, sentence);
    }

    Optional<String> problem() {
        return Optional.of(problem)
                .filter(sentence -> !sentence.isEmpty() && problemEnd - System.nanoTime() > 0)
                .map(this::describe);
    }

    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }
}
