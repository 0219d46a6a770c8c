package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Gap;
import io.waypost.client.Job;
import io.waypost.client.JobListener;
import io.waypost.client.QueueConsumer;
import io.waypost.client.Taking;
import io.waypost.filter.Filter;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueNames;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** A wish, and the ways to act on it. */
class ClientTaking implements Taking {

    final ClientQueues client;

    private final Wish wish;

    ClientTaking(ClientQueues client, Wish wish) {
        this.client = client;
        this.wish = wish;
    }

    private Taking with(Wish changed) {
        return new ClientTaking(client, changed);
    }

    private void checkQueue() {
        if (wish.mailbox()) {
            throw ErrorCode.INVALID.because("A mailbox is first in, first out, and has no groups and no filters.");
        }
    }

    @Override
    public Taking group(String name) {
        checkQueue();
        return with(wish.inGroup(QueueNames.checkGroup(name)));
    }

    @Override
    public Taking where(Filter filter) {
        checkQueue();
        return with(wish.where(wish.filter().and(filter)));
    }

    @Override
    public Taking lease(Duration time) {
        if (time.isZero()) {
            throw ErrorCode.INVALID.because("A lease must be longer than zero.");
        }
        return with(wish.withLease(QueueFrames.millisOf(time)));
    }

    @Override
    public Taking keepAlive() {
        return with(wish.with(Wish.Manner.KEEP_ALIVE));
    }

    @Override
    public Taking ordered() {
        return with(wish.with(Wish.Manner.ORDERED));
    }

    @Override
    public Taking inFlight(int count) {
        return with(wish.withInFlight(checkInFlight(count)));
    }

    @Override
    public Taking manual(int inFlight) {
        return with(wish.withInFlight(checkInFlight(inFlight)).with(Wish.Manner.MANUAL));
    }

    private static int checkInFlight(int count) {
        if (count < 1 || count > QueueFrames.MOST_IN_FLIGHT) {
            throw ErrorCode.INVALID.because(
                    "A consumer may have from 1 to %d messages in flight.".formatted(QueueFrames.MOST_IN_FLIGHT));
        }
        return count;
    }

    @Override
    public Taking atMost(long count) {
        if (count < 0) {
            throw ErrorCode.INVALID.because("A count cannot be negative.");
        }
        return with(wish.withAtMost(count));
    }

    @Override
    public QueueConsumer consume(JobListener listener) {
        ClientConsumer consumer = client.newConsumer(wish, listener);
        consumer.open();
        return consumer;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
    public Optional<Job> take(Duration wait) {
        long millis = QueueFrames.millisOf(wait);
        Handover handover = new Handover();
        ClientConsumer consumer = client.newConsumer(
                wish.withInFlight(1).withAtMost(1).with(Wish.Manner.MANUAL).with(Wish.Manner.SINGLE), handover);
        consumer.end.thenAccept(handover.job::completeExceptionally);
        boolean coming = consumer.open();
        try {
            return Optional.of(handover.job.get(
                    coming ? Math.max(millis, client.timeout.toMillis()) : millis, TimeUnit.MILLISECONDS));
        } catch (ExecutionException e) {
            throw WaypostException.from(e, ErrorCode.FAILED).again();
        } catch (TimeoutException e) {
            return giveUp(consumer, handover);
        } catch (InterruptedException e) {
            giveUp(consumer, handover).ifPresent(Job::putBack);
            throw Pending.interrupted(e);
        }
    }

    /** A message may be arriving at this very moment. */
    private static Optional<Job> giveUp(ClientConsumer consumer, Handover handover) {
        if (consumer.reader.stopIfUnused()) {
            consumer.cancel();
            return Optional.empty();
        }
        return Optional.of(Pending.await(handover.job));
    }

    private static final class Handover implements JobListener {

        final CompletableFuture<Job> job = new CompletableFuture<>();

        @Override
        public void onJob(Job taken) {
            job.complete(taken);
        }

        @Override
        public void onGap(Gap gap) {
            if (gap.last()) {
                job.completeExceptionally(gap.code().because(gap.reason()));
            }
        }
    }

    @Override
    public Stream<Entry> browse() {
        return StreamSupport.stream(new Browsing(client, wish), false);
    }
}
