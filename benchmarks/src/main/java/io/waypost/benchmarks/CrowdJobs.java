package io.waypost.benchmarks;

import static io.waypost.benchmarks.Workbench.all;
import static io.waypost.benchmarks.Workbench.await;
import static io.waypost.benchmarks.Workbench.check;

import io.waypost.benchmarks.Survey.Job;
import io.waypost.client.Hub;
import io.waypost.client.Mailbox;
import io.waypost.client.Observer;
import io.waypost.client.Subscription;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.peer.PresenceChange;
import io.waypost.text.TextFiles;
import io.waypost.time.Ticker;
import io.waypost.wire.Installation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Many of something: clients, subscriptions, rules or queues. */
final class CrowdJobs {
    private static final int CHECKED_TOPICS = 200_000;

    static final List<Job> ALL = List.of(
            new Job(
                    "subscribing and unsubscribing %,d times on one topic",
                    2000, (bench, size) -> churn(bench, size, n -> "")),
            new Job("the same with %,d filters", 2000, (bench, size) -> churn(bench, size, n -> "n = " + n)),
            new Job("publishing to 200,000 topics under %,d rules", 100, CrowdJobs::rules),
            new Job("connecting %,d clients under a watch", 1000, CrowdJobs::connect),
            new Job("subscribing %,d clients to one topic, and 20 publications", 1000, CrowdJobs::fanOut),
            new Job("%,d clients coming back after a restart", 1000, CrowdJobs::storm),
            new Job("making %,d queues by a put, and consuming each", 1000, CrowdJobs::queues),
            new Job("binding %,d queues, and a publication to each", 1000, CrowdJobs::bindings),
            new Job("telling and emptying %,d mailboxes", 100, CrowdJobs::mailboxes));

    private CrowdJobs() {}

    private static void churn(Workbench bench, int size, IntFunction<String> filter) throws Exception {
        Hub client = bench.connect("client");
        bench.time(() -> IntStream.range(0, size)
                .mapToObj(n -> client.subscribe(bench.name("topic"), Filter.parse(filter.apply(n)), delivery -> {}))
                .toList()
                .forEach(Subscription::close));
        check(client.publishConfirmed(bench.name("topic"), Message.of("n", 0)).join() == 0);
    }

    private static void rules(Workbench bench, int size) throws Exception {
        Path file = bench.hub.etc().resolve("waypost.rules");
        String usual = Files.readString(file);
        String more = IntStream.range(0, size)
                .mapToObj(n ->
                        "deny admin publish %s\n".formatted(bench.name(n % 2 == 0 ? "+/no/" + n : "no" + n + "/#")))
                .collect(Collectors.joining());
        Hub writer = bench.connect("writer");
        try {
            TextFiles.write(file, usual + "\n" + more);
            while (writer.publishConfirmed(bench.name("no1"), Message.EMPTY)
                    .handle((count, refusal) -> refusal == null)
                    .join()) {
                Thread.sleep(Ticker.TICK);
            }
            bench.time(() -> {
                IntStream.range(0, CHECKED_TOPICS)
                        .forEach(n -> writer.publish(bench.name("yes/no/x" + n), Message.EMPTY));
                writer.flush();
            });
        } finally {
            TextFiles.write(file, usual);
        }
    }

    private static void connect(Workbench bench, int size) throws Exception {
        Semaphore joined = new Semaphore(0);
        bench.connect("watcher")
                .peers()
                .watch(changes -> joined.release((int) changes.stream()
                        .filter(change -> change.kind() == PresenceChange.Kind.JOINED)
                        .count()));
        bench.time(() -> {
            bench.connectMany(size);
            await(joined, size);
        });
    }

    private static void fanOut(Workbench bench, int size) throws Exception {
        Semaphore arrivals = new Semaphore(0);
        List<Hub> clients = bench.connectMany(size);
        bench.time(() -> {
            clients.forEach(client -> client.subscribe(bench.name("topic"), delivery -> arrivals.release()));
            IntStream.range(0, 20)
                    .forEach(n -> clients.getFirst()
                            .publishConfirmed(bench.name("topic"), Message.EMPTY)
                            .join());
            await(arrivals, 20 * size);
        });
    }

    /** It counts from the launch, so the hub's own start is in it. */
    private static void storm(Workbench bench, int size) throws Exception {
        Semaphore back = new Semaphore(0);
        for (Hub client : bench.connectMany(size)) {
            client.observe(new Observer() {
                @Override
                public void reconnected() {
                    back.release();
                }
            });
        }
        bench.hub.kill();
        bench.time(() -> {
            bench.hub.launch();
            await(back, size);
        });
        bench.hub.waypost("status", "--wait").output();
    }

    private static void queues(Workbench bench, int size) throws Exception {
        Semaphore arrivals = new Semaphore(0);
        Hub client = bench.connect("client");
        bench.time(() -> {
            all(size, n -> client.queue(bench.name(n)).put(Message.of("n", n)));
            IntStream.range(0, size)
                    .forEach(n -> client.queue(bench.name(n))
                            .consume(job -> arrivals.release(job.message().integer("n") == n ? 1 : 0)));
            await(arrivals, size);
        });
    }

    private static void bindings(Workbench bench, int size) throws Exception {
        Hub client = bench.connect("client");
        bench.time(() -> {
            IntStream.range(0, size).forEach(n -> client.queue(bench.name(n)).bind(bench.name(n + "/#")));
            all(size, n -> client.publishConfirmed(bench.name(n + "/a"), Message.EMPTY));
        });
        check(client.queue(bench.name(size - 1)).size() == 1);
    }

    private static void mailboxes(Workbench bench, int size) throws Exception {
        Hub client = bench.connect("client");
        IntFunction<Mailbox> mailbox = n -> client.mailbox(Installation.ADMINISTRATOR + "/" + bench.name(n));
        bench.time(() -> {
            all(size, n -> mailbox.apply(n).tell(Message.of("n", n)));
            IntStream.range(0, size)
                    .forEach(n ->
                            check(mailbox.apply(n).pop().orElseThrow().message().integer("n") == n));
        });
    }
}
