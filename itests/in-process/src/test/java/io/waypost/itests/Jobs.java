package io.waypost.itests;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Job;
import io.waypost.client.JobListener;
import io.waypost.client.MessageQueue;
import io.waypost.client.QueueConsumer;
import io.waypost.client.Taking;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A consumer that keeps what it is given, for a test to settle. */
final class Jobs implements JobListener {

    final BlockingQueue<Gap> gaps = new LinkedBlockingQueue<>();
    QueueConsumer consumer;

    private final BlockingQueue<Job> given = new LinkedBlockingQueue<>();

    static Jobs of(Taking taking, int inFlight) {
        Jobs jobs = new Jobs();
        jobs.consumer = taking.manual(inFlight).consume(jobs);
        return jobs;
    }

    static Job take(Taking taking) {
        return taking.take(Recorder.PATIENCE).orElseThrow();
    }

    static void put(MessageQueue queue, String... bodies) {
        Stream.of(bodies).map(body -> queue.put(Message.ofText(body))).toList().forEach(CompletableFuture::join);
    }

    static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    static List<String> bodiesIn(Taking taking) {
        return taking.browse().map(entry -> entry.message().text()).toList();
    }

    static Message describe(Hub hub, String queue) {
        return hub.action(QueueNames.DESCRIBE)
                .request(Message.of("queue", queue))
                .join();
    }

    @Override
    public void onJob(Job job) {
        given.add(job);
    }

    @Override
    public void onGap(Gap gap) {
        gaps.add(gap);
    }

    private static <T> T nextOf(BlockingQueue<T> items) {
        try {
            return requireNonNull(items.poll(Recorder.PATIENCE.toSeconds(), TimeUnit.SECONDS), "Nothing came.");
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    Job next() {
        return nextOf(given);
    }

    Job next(String body, int attempt) {
        Job job = next();
        assertThat(job.message().text() + " #" + job.attempt()).isEqualTo(body + " #" + attempt);
        return job;
    }

    /** Acknowledges so many, and returns their bodies. */
    List<String> finish(int count) {
        List<String> bodies = new ArrayList<>();
        while (bodies.size() < count) {
            Job job = next();
            bodies.add(job.message().text());
            job.ack();
        }
        return bodies;
    }

    Gap nextGap() {
        return nextOf(gaps);
    }

    boolean isEmpty() {
        return given.isEmpty();
    }
}
