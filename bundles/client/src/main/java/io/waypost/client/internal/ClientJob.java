package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.client.Job;
import io.waypost.message.Message;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueFrames;
import java.time.Duration;
import java.util.Optional;

/** A message on lease to this client. */
final class ClientJob implements Job {

    /** Among its consumer's deliveries. */
    final long number;

    final long offset;

    /** Guarded by its leases, as is the tick when it was last extended. */
    boolean settled;

    long extended = Integer.MIN_VALUE;

    private final Leases leases;
    private final int attempt;
    private final Entry entry;

    ClientJob(Leases leases, long number, long offset, int attempt, Entry entry) {
        this.leases = leases;
        this.number = number;
        this.offset = offset;
        this.attempt = attempt;
        this.entry = entry;
    }

    @Override
    public Message message() {
        return entry.message();
    }

    @Override
    public int attempt() {
        return attempt;
    }

    @Override
    public Optional<String> topic() {
        return Optional.of(entry.topic()).filter(topic -> !topic.isEmpty());
    }

    @Override
    public Optional<DeadLetter> deadLetter() {
        return Optional.ofNullable(entry.deadLetter());
    }

    @Override
    public void ack() {
        leases.settle(this, QueueFrames.ACK, 0, "");
    }

    @Override
    public void release(String reason) {
        leases.settle(this, QueueFrames.RELEASE, QueueFrames.BACK_OFF, requireNonNull(reason));
    }

    @Override
    public void release(String reason, Duration pause) {
        leases.settle(this, QueueFrames.RELEASE, QueueFrames.millisOf(pause), requireNonNull(reason));
    }

    @Override
    public void reject(String reason) {
        leases.settle(this, QueueFrames.REJECT, 0, requireNonNull(reason));
    }

    @Override
    public void putBack() {
        leases.settle(this, QueueFrames.PUT_BACK, 0, "");
    }

    @Override
    public void extend(Duration time) {
        leases.extend(this, Math.max(1, QueueFrames.millisOf(time)));
    }

    @Override
    public boolean isLeased() {
        return leases.holds(this);
    }

    @Override
    public String toString() {
        return entry.message().toString();
    }
}
