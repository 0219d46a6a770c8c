package io.waypost.benchmarks;

import static io.waypost.benchmarks.Workbench.await;
import static io.waypost.benchmarks.Workbench.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.benchmarks.Survey.Job;
import io.waypost.client.Hub;
import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import io.waypost.message.Message;
import io.waypost.text.TextFiles;
import io.waypost.wire.Installation;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The command line, the shell and HTTP. A command is timed from its launch to its exit. */
final class ToolJobs {
    private static final String LINE = "x".repeat(100);
    private static final int LOOKS = 10;

    static final List<Job> ALL = List.of(
            new Job("`pub --lines` of %,d", 1, ToolJobs::pub),
            new Job("`pub --lines` of %,d", 100_000, ToolJobs::pub),
            new Job("`put --lines` and `take --json` of %,d", 100_000, ToolJobs::putAndTake),
            new Job("%,d `waypost:pub` in one shell", 30, ToolJobs::shell),
            new Job("%,d HTTP publications, one at a time", 1000, (bench, size) -> post(bench, size, LINE)),
            new Job("5 HTTP publications of %,d B", 1_600_000, (bench, size) -> post(bench, 5, "x".repeat(size))),
            new Job("%,d server-sent events", 100_000, ToolJobs::events),
            new Job(
                    "10 pages of subscriptions among %,d",
                    10_000, (bench, size) -> look(bench, size, "api/subscriptions?count=100", "")),
            new Job(
                    "10 traces among %,d subscriptions",
                    10_000,
                    (bench, size) -> look(
                            bench,
                            size,
                            "api/trace",
                            "{\"user\": \"admin\", \"topic\": \"%s\"}".formatted(bench.name(1)))));

    private ToolJobs() {}

    private static Semaphore listen(Workbench bench, int bodySize) {
        Semaphore arrivals = new Semaphore(0);
        Consumer<Message> counter = Workbench.counter(arrivals, bodySize);
        bench.connect("reader").subscribe(bench.name("topic"), delivery -> counter.accept(delivery.message()));
        return arrivals;
    }

    private static void pub(Workbench bench, int size) throws Exception {
        Semaphore arrivals = listen(bench, LINE.length());
        String lines = (LINE + "\n").repeat(size);
        bench.time(() -> Program.run(bench.hub.script("waypost", "pub", bench.name("topic"), "--lines"), lines)
                .output());
        await(arrivals, size);
    }

    private static void putAndTake(Workbench bench, int size) throws Exception {
        String lines = (LINE + "\n").repeat(size);
        bench.time(() -> {
            Program.run(bench.hub.script("waypost", "put", bench.name("queue"), "--lines"), lines)
                    .output();
            check(bench.hub
                            .waypost("take", bench.name("queue"), "--json", "--count", "" + size)
                            .output()
                            .lines()
                            .filter(line -> line.contains(LINE))
                            .count()
                    == size);
        });
    }

    private static void shell(Workbench bench, int size) throws Exception {
        Semaphore arrivals = listen(bench, LINE.length());
        bench.time(() -> bench.hub
                .shell("waypost:pub %s %s\n"
                        .formatted(bench.name("topic"), LINE)
                        .repeat(size))
                .output());
        await(arrivals, size);
    }

    /** Without a body it is a GET. */
    static HttpRequest request(Distribution hub, String path, String body) {
        String login = Installation.ADMINISTRATOR + ":"
                + TextFiles.readSecret(new Installation(hub.etc()).administratorPassword());
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(hub.consoleUrl() + path))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        return (body.isEmpty() ? request : request.POST(HttpRequest.BodyPublishers.ofString(body))).build();
    }

    private static void repeat(Workbench bench, int count, HttpRequest request) throws Exception {
        try (HttpClient http = HttpClient.newHttpClient()) {
            bench.time(() -> {
                for (int n = 0; n < count; n++) {
                    check(http.send(request, HttpResponse.BodyHandlers.discarding())
                                    .statusCode()
                            == 200);
                }
            });
        }
    }

    private static void post(Workbench bench, int count, String body) throws Exception {
        Semaphore arrivals = listen(bench, body.length());
        repeat(
                bench,
                count,
                request(
                        bench.hub,
                        "api/publish",
                        "{\"topic\": \"%s\", \"body\": \"%s\"}".formatted(bench.name("topic"), body)));
        await(arrivals, count);
    }

    private static void events(Workbench bench, int size) throws Exception {
        Hub writer = bench.connect("writer");
        try (HttpClient http = HttpClient.newHttpClient();
                Stream<String> lines = http.send(
                                request(bench.hub, "api/subscribe?pattern=" + bench.name("topic"), ""),
                                HttpResponse.BodyHandlers.ofLines())
                        .body()) {
            bench.time(() -> {
                CompletableFuture<Long> read = CompletableFuture.supplyAsync(() ->
                        lines.filter(line -> line.contains(LINE)).limit(size).count());
                IntStream.range(0, size).forEach(n -> writer.publish(bench.name("topic"), Message.ofText(LINE)));
                check(read.join() == size);
            });
        }
    }

    private static void look(Workbench bench, int size, String path, String body) throws Exception {
        bench.connect("reader")
                .subscribe(IntStream.range(0, size).mapToObj(bench::name).toList(), delivery -> {});
        repeat(bench, LOOKS, request(bench.hub, path, body));
    }
}
