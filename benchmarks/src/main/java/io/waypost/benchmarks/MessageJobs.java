package io.waypost.benchmarks;

import static io.waypost.benchmarks.Workbench.all;
import static io.waypost.benchmarks.Workbench.await;
import static io.waypost.benchmarks.Workbench.check;
import static io.waypost.benchmarks.Workbench.counter;

import io.waypost.benchmarks.Survey.Job;
import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.client.Peer;
import io.waypost.client.PutOption;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each way of messaging, with messages that are empty, large or wide. */
final class MessageJobs {
    private static final int LARGE = 1_600_000;
    private static final int FEW = 20;
    private static final int WIDE = 2000;

    static final List<Job> ALL = List.of(
            new Job("publishing %,d empty messages", 200_000, (bench, size) -> publish(bench, Message.EMPTY, size, "")),
            new Job(
                    "publishing 20 of %,d B",
                    LARGE, (bench, size) -> publish(bench, Message.ofBody(new byte[size]), FEW, "")),
            new Job("asking 20 of %,d B", LARGE, (bench, size) -> ask(bench, Message.ofBody(new byte[size]))),
            new Job("queueing 20 of %,d B", LARGE, (bench, size) -> queue(bench, noise(size), FEW, "")),
            new Job(
                    "filtering 2,000 of %,d attributes",
                    100, (bench, size) -> publish(bench, wide(size), WIDE, "a7 = 7")),
            new Job(
                    "filtering 2,000 of %,d JSON members",
                    100,
                    (bench, size) -> publish(
                            bench,
                            Message.ofText(MessageJson.valueToText(wide(size).attributes())),
                            WIDE,
                            "body.a7 = 7")),
            new Job(
                    "queueing 2,000 of %,d attributes to a filter",
                    100, (bench, size) -> queue(bench, wide(size), WIDE, "a7 = 7")),
            new Job("matching %,d sequences of two, each with a key of its own", 10_000, MessageJobs::sequences),
            new Job("retaining and recalling %,d topics", 10_000, MessageJobs::retained),
            new Job("delaying %,d messages", 10_000, MessageJobs::delayed));

    private MessageJobs() {}

    private static Message noise(int size) {
        byte[] body = new byte[size];
        ThreadLocalRandom.current().nextBytes(body);
        return Message.ofBody(body);
    }

    private static Message wide(int attributes) {
        return Message.of(IntStream.range(0, attributes).boxed().collect(Collectors.toMap(n -> "a" + n, n -> n)));
    }

    private static void publish(Workbench bench, Message message, int count, String filter) throws Exception {
        Semaphore arrivals = new Semaphore(0);
        Consumer<Message> counter = counter(arrivals, message.bodySize());
        String topic = bench.name("topic");
        bench.connect("reader").subscribe(topic, Filter.parse(filter), delivery -> counter.accept(delivery.message()));
        Hub writer = bench.connect("writer");
        bench.time(() -> {
            IntStream.range(0, count).forEach(n -> writer.publish(topic, message));
            await(arrivals, count);
        });
    }

    private static void ask(Workbench bench, Message message) throws Exception {
        bench.connect("echo").listen(letter -> letter.reply(letter.message()));
        Peer echo = bench.connect("asker").peer(bench.name("echo"));
        bench.time(() -> IntStream.range(0, FEW)
                .forEach(n -> check(echo.request(message).join().equals(message))));
    }

    private static void queue(Workbench bench, Message message, int count, String filter) throws Exception {
        Semaphore arrivals = new Semaphore(0);
        Consumer<Message> counter = counter(arrivals, message.bodySize());
        bench.connect("worker")
                .queue(bench.name("queue"))
                .where(Filter.parse(filter))
                .consume(job -> counter.accept(job.message()));
        MessageQueue queue = bench.connect("writer").queue(bench.name("queue"));
        bench.time(() -> {
            all(count, n -> queue.put(message));
            await(arrivals, count);
        });
    }

    private static void sequences(Workbench bench, int size) throws Exception {
        Semaphore matches = new Semaphore(0);
        Sequence sequence =
                Sequence.of(Filter.parse("step = 1"), Filter.parse("step = 2")).per("key");
        bench.connect("reader").subscribe(bench.name("topic"), sequence, events -> matches.release());
        Hub writer = bench.connect("writer");
        bench.time(() -> {
            IntStream.range(0, 2 * size)
                    .forEach(n ->
                            writer.publish(bench.name("topic"), Message.of("step", 1 + n / size, "key", n % size)));
            await(matches, size);
        });
    }

    private static void retained(Workbench bench, int size) throws Exception {
        Hub client = bench.connect("client");
        Hub reader = bench.connect("reader");
        bench.time(() -> {
            all(size, n -> client.retain(bench.name(n), Message.of("n", n)));
            check(reader.subscribe(bench.name("#"), delivery -> {}).recall().join() == size);
        });
        all(size, n -> client.retain(bench.name(n), Message.EMPTY));
    }

    private static void delayed(Workbench bench, int size) throws Exception {
        Semaphore arrivals = new Semaphore(0);
        MessageQueue queue = bench.connect("client").queue(bench.name("queue"));
        queue.consume(job -> arrivals.release());
        bench.time(() -> {
            all(
                    size,
                    n -> queue.put(
                            Message.of("n", n),
                            PutOption.delay(Duration.ofMillis(1 + n % 50)),
                            PutOption.key("k" + n)));
            await(arrivals, size);
        });
    }
}
