package io.waypost.benchmarks;

import io.waypost.client.Hub;
import io.waypost.client.Waypost;
import io.waypost.harness.Distribution;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import io.waypost.wire.Installation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What one run of a survey's job works with: the hub, clients that end with the run, names of its own, and a stopwatch. */
final class Workbench implements AutoCloseable {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(3);

    interface Step {
        void run() throws Exception;
    }

    final Distribution hub;
    private final String prefix = "bench/" + UUID.randomUUID().toString().substring(0, 8) + "/";
    private final Deque<Hub> clients = new ConcurrentLinkedDeque<>();
    private final String address;
    private long nanos;

    Workbench(Distribution hub) {
        this.hub = hub;
        this.address = hub.address();
    }

    String name(Object last) {
        return prefix + last;
    }

    /** As the administrator. Any thread may call it. */
    Hub connect(Object name) {
        Hub client = Waypost.client(name(name))
                .login(Installation.ADMINISTRATOR, passwordFile())
                .timeout(LONGEST_WAIT)
                .connect(address);
        clients.push(client);
        return client;
    }

    List<Hub> connectMany(int count) {
        return IntStream.range(0, count).parallel().mapToObj(this::connect).toList();
    }

    Path passwordFile() {
        return new Installation(hub.etc()).administratorPassword();
    }

    void time(Step step) throws Exception {
        long start = System.nanoTime();
        step.run();
        nanos = System.nanoTime() - start;
    }

    long nanos() {
        return nanos;
    }

    static void check(boolean condition) {
        if (!condition) {
            throw new IllegalStateException("The job's outcome is wrong.");
        }
    }

    static void await(Semaphore arrivals, int count) throws InterruptedException {
        check(arrivals.tryAcquire(count, LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS));
    }

    /** Counts the bodies that have that size. */
    static Consumer<Message> counter(Semaphore arrivals, int bodySize) {
        return message -> arrivals.release(message.bodySize() == bodySize ? 1 : 0);
    }

    static void all(int count, IntFunction<CompletableFuture<?>> request) {
        IntStream.range(0, count).mapToObj(request).toList().forEach(CompletableFuture::join);
    }

    /** Deletes the run's queues too. */
    @Override
    public void close() {
        Hub janitor = connect("janitor");
        List<Message> queues = janitor.action(QueueNames.LIST)
                .request(Message.of("search", prefix))
                .join()
                .groups("queues");
        for (int from = 0; from < queues.size(); from += 100) {
            List<Message> some = queues.subList(from, Math.min(queues.size(), from + 100));
            all(
                    some.size(),
                    n -> janitor.action(QueueNames.DELETE)
                            .request(Message.of("queue", some.get(n).string("name"))));
        }
        clients.parallelStream().forEach(Hub::close);
    }
}
