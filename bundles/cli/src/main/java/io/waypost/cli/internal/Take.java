package io.waypost.cli.internal;

import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Hub;
import io.waypost.client.Job;
import io.waypost.client.Taking;
import io.waypost.message.Message;
import io.waypost.queued.EntryJson;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a queue's messages, and so uses them up. */
@Command(
        name = "take",
        description = {
            "Prints the body of each message in a queue, one a line, and acknowledges what it has written.",
            "What goes into a pipe is written, whether or not it is read. For a few, give --count; for a look, use queue-browse."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  take thumbnails --count 10 --timeout 30",
            "  take thumbnails --group audit --where 'width > 100' --json"
        })
public final class Take implements Verb {

    @Parameters(paramLabel = "QUEUE", description = "Made if it is not there.")
    private String queue = "";

    @Mixin
    private GroupOptions group = new GroupOptions();

    @Mixin
    private Feed feed = new Feed();

    @Option(names = "--json", description = "Prints an object a line: attempt, sender, time, attributes and body.")
    private boolean json;

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        Function<Hub, Taking> taking = group.of(queue);
        feed.run(terminal, json, () -> terminal.connect("waypost take", Message.EMPTY), hub -> {
            String news = group.newsOf(hub, queue);
            new JobPrinter(feed, Take::print).start(taking.apply(hub));
            return "taking from " + queue + news;
        });
    }

    private static void print(Printer printer, Job job) throws IOException {
        Map<String, Object> fields = new LinkedHashMap<>(Map.of("attempt", job.attempt()));
        job.topic().ifPresent(topic -> fields.put("topic", topic));
        job.deadLetter().ifPresent(fate -> fields.put("deadLetter", EntryJson.fieldsOf(fate)));
        printer.message(job.message(), fields);
    }
}
