package io.waypost.kafka.internal;

import io.waypost.ErrorCode;
import io.waypost.queue.Borrower;
import io.waypost.queue.Caller;
import io.waypost.queue.Loan;
import io.waypost.queue.Name;
import io.waypost.queued.Entry;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The groups that this hub is reading. Any thread may call it. */
final class Loans {

    private static final Logger LOG = LoggerFactory.getLogger(Loans.class);
    private static final Duration TICK = Duration.ofMillis(200);

    final Cluster cluster;
    final Accepted accepted;
    final Ticker ticker = new Ticker("kafka-loans", failure -> LOG.error("A timer failed.", failure));

    private final Function<Name, @Nullable Declared> register;
    private final Outbox outbox;
    private final Set<KafkaLoan> open = ConcurrentHashMap.newKeySet();
    private final Set<Name> finished = ConcurrentHashMap.newKeySet();

    Loans(Cluster cluster, Function<Name, @Nullable Declared> register, Outbox outbox, Accepted accepted) {
        this.accepted = accepted;
        this.cluster = cluster;
        this.register = register;
        this.outbox = outbox;
        ticker.every(TICK, () -> open.forEach(this::tick));
    }

    private void tick(KafkaLoan loan) {
        if (!loan.tick()) {
            open.remove(loan);
            finished.add(loan.name);
        }
    }

    Loan lend(Name name, String group, boolean ordered, Borrower borrower) {
        KafkaLoan loan =
                ordered ? new OrderedLoan(this, name, group, borrower) : new SharedLoan(this, name, group, borrower);
        open.add(loan);
        review(name);
        loan.tick();
        return loan;
    }

    private Stream<KafkaLoan> of(Name name) {
        return open.stream().filter(loan -> loan.name.equals(name));
    }

    /** Tells its borrowers what the register now says. */
    synchronized void review(Name name) {
        Declared queue = register.apply(name);
        accepted.retain(name, queue == null ? Set.of() : queue.groups().keySet());
        of(name).forEach(loan -> {
            if (queue != null && queue.groups().containsKey(loan.group)) {
                loan.borrower.adopt(queue.settings());
            } else {
                loan.borrower.end(ErrorCode.NOT_FOUND.because(
                        "The group %s of the %s has been deleted.".formatted(Printable.quote(loan.group), name)));
            }
        });
    }

    /** Has what this hub has borrowed of a queue lent anew, for after its records have been deleted. */
    void recall(Name name) {
        of(name).forEach(loan ->
                loan.borrower.end(ErrorCode.UNAVAILABLE.because("The %s has been purged.".formatted(name))));
    }

    /** A dead-letter queue's own go back to its tail. */
    CompletableFuture<Boolean> bury(Name name, Entry letter) {
        String creator =
                Optional.ofNullable(register.apply(name)).map(Declared::creator).orElse("");
        return outbox.put(name.source().deadLetters(), Caller.trusted(creator), letter, "");
    }

    void awaitSent(Name name) {
        of(name).forEach(KafkaLoan::awaitSent);
    }

    /** The queues that are being read, or have been since the last call. */
    Set<Name> used() {
        Set<Name> names = new HashSet<>(finished);
        finished.removeAll(names);
        open.forEach(loan -> names.add(loan.name));
        return names;
    }

    List<String> problems() {
        return open.stream().flatMap(loan -> loan.problem().stream()).limit(10).toList();
    }

    /** Gives the readers a moment to send what has been settled. */
    void close() {
        ticker.close();
        open.forEach(KafkaLoan::close);
        cluster.awaitReaders(KafkaLoan.LONGEST_CLOSE.multipliedBy(2));
    }
}
