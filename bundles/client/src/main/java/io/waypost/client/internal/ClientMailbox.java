package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.client.Job;
import io.waypost.client.Mail;
import io.waypost.client.Mailbox;
import io.waypost.client.PutOption;
import io.waypost.client.Taking;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import io.waypost.text.Printable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A mailbox's name, and what can be asked of the hub about it. */
final class ClientMailbox implements Mailbox {

    /** While another of the owner's clients has the oldest entry, a pop looks this often whether any is left. */
    private static final Duration LOOK = Duration.ofMillis(200);

    private final ClientQueues client;
    private final Wish wish;
    private final PutTarget target;

    ClientMailbox(ClientQueues client, String name) {
        this.client = client;
        this.wish = Wish.of(QueueNames.checkMailbox(name), true);
        this.target = new PutTarget(client, name, true);
    }

    @Override
    public String name() {
        return wish.name();
    }

    @Override
    public CompletableFuture<Boolean> tell(Message message, PutOption... options) {
        return target.put(message, options);
    }

    @Override
    public CompletableFuture<Boolean> tellAll(List<Message> messages, PutOption... options) {
        return target.putAll(messages, options);
    }

    @Override
    public Optional<Mail> pop() {
        long deadline = System.nanoTime() + client.timeout.toNanos();
        Optional<Job> job = reader().take(Duration.ZERO);
        while (job.isEmpty() && !isEmpty()) {
            if (deadline - System.nanoTime() < 0) {
                throw ErrorCode.TIMEOUT.because(
                        "Another client has the oldest entry of the mailbox %s, and has not settled it."
                                .formatted(Printable.quote(name())));
            }
            job = reader().take(LOOK);
        }
        job.ifPresent(Job::ack);
        return job.map(taken -> new Mail(taken.message()));
    }

    @Override
    public Optional<Mail> peek() {
        return entries().findFirst();
    }

    @Override
    public long size() {
        return Browsing.ask(client, wish, List.of(), 0).integer("size");
    }

    @Override
    public List<Mail> dump() {
        return entries().toList();
    }

    private Stream<Mail> entries() {
        return reader().browse().map(entry -> new Mail(entry.message()));
    }

    @Override
    public Taking reader() {
        return new ClientTaking(client, wish);
    }

    @Override
    public String toString() {
        return name();
    }
}
