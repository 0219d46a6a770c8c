package io.waypost.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs that manage worker processes, through the stage manager's actions. */
public final class StageVerbs {

    private StageVerbs() {}

    /** Prints what started and stopped, and fails with the last output of each that did not start. */
    private static void show(Terminal terminal, Report report, Message outcome) throws IOException {
        List<Message> failed = outcome.groups("failed");
        List<Message> changed = Stream.of("started", "failed", "stopped")
                .flatMap(kind -> outcome.groups(kind).stream())
                .toList();
        if (report.isJson()) {
            Report.json(terminal, outcome.attributes());
        } else if (changed.isEmpty()) {
            Report.println(terminal, "There was no worker to start or stop.");
        } else {
            showWorkers(terminal, report, changed);
            for (Message failure : failed) {
                failure.list("output", String.class)
                        .forEach(line -> terminal.note(failure.string("worker") + ": " + line));
            }
        }
        if (!failed.isEmpty()) {
            throw ErrorCode.FAILED.because("%d of %d workers did not start."
                    .formatted(
                            failed.size(),
                            failed.size() + outcome.groups("started").size()));
        }
    }

    private static void showWorkers(Terminal terminal, Report report, List<Message> workers) throws IOException {
        report.table(
                terminal,
                workers.stream().map(Message::attributes).toList(),
                "worker",
                "state",
                "pid",
                "address",
                "restarts",
                "lastEnd");
    }

    /** Starts workers. */
    @Command(
            name = "stage-start",
            description = "Starts workers of a profile, and waits until each has identified itself.")
    public static final class Start implements Verb {

        @Parameters(index = "0", paramLabel = "PROFILE", description = "One that stage-list shows.")
        private String profile = "";

        @Parameters(index = "1", arity = "0..1", paramLabel = "N", description = "How many more. Default: 1.")
        private int count = 1;

        @Mixin
        private Report report = new Report();

        @Override
        public void run(Terminal terminal) throws IOException {
            show(terminal, report, terminal.ask("stage-start", Message.of("profile", profile, "count", count)));
        }
    }

    /** Sets the number of workers. */
    @Command(name = "stage-scale", description = "Starts workers of a profile, or stops its newest, until it has N.")
    public static final class Scale implements Verb {

        @Parameters(index = "0", paramLabel = "PROFILE", description = "One that stage-list shows.")
        private String profile = "";

        @Parameters(index = "1", paramLabel = "N", description = "How many in all.")
        private int count;

        @Mixin
        private Report report = new Report();

        @Override
        public void run(Terminal terminal) throws IOException {
            show(terminal, report, terminal.ask("stage-scale", Message.of("profile", profile, "count", count)));
        }
    }

    /** Stops workers. */
    @Command(
            name = "stage-stop",
            description = "Stops one worker, or all of a profile, and waits until they have ended.")
    public static final class Stop implements Verb {

        @Parameters(paramLabel = "PROFILE|WORKER", description = "Such as echo, or echo/2.")
        private String target = "";

        @Mixin
        private Report report = new Report();

        @Override
        public void run(Terminal terminal) throws IOException {
            show(
                    terminal,
                    report,
                    terminal.ask("stage-stop", Message.of(target.contains("/") ? "worker" : "profile", target)));
        }
    }

    /** Lists profiles and workers. */
    @Command(name = "stage-list", description = "Lists the profiles and their workers.")
    public static final class ListAll implements Verb {

        @Mixin
        private Report report = new Report();

        @Override
        public void run(Terminal terminal) throws IOException {
            Message stage = terminal.ask("stage-list", Message.EMPTY);
            if (report.isJson()) {
                Report.json(terminal, stage.attributes());
                return;
            }
            report.table(
                    terminal,
                    stage.groups("profiles").stream().map(Message::attributes).toList(),
                    "profile",
                    "workers",
                    "maxInstances",
                    "restart");
            Report.println(terminal, "");
            showWorkers(terminal, report, stage.groups("workers"));
        }
    }

    /** Prints a worker's output. */
    @Command(name = "stage-output", description = "Prints the last 1,000 lines that a worker has written.")
    public static final class Tail implements Verb {

        @Parameters(paramLabel = "WORKER", description = "Such as echo/2.")
        private String worker = "";

        @Option(
                names = {"-f", "--follow"},
                description = "Goes on printing, through restarts, until the worker has ended for good.")
        private boolean follow;

        @Override
        public void run(Terminal terminal) throws IOException {
            Printer printer = new Printer(terminal, false);
            try (Hub hub = terminal.connect("waypost stage-output", Message.EMPTY)) {
                long seen = 0;
                Message page;
                do {
                    Message request = Message.of(Map.of("worker", worker, "after", seen, "wait", follow));
                    page = Terminal.await(hub.action("stage-output").request(request));
                    List<String> lines = page.list("lines", String.class);
                    long skipped = page.integer("count") - seen - lines.size();
                    if (skipped > 0) {
                        terminal.note("gap: %d lines are no longer kept.".formatted(skipped));
                    }
                    for (String line : lines) {
                        printer.bytes(line.getBytes(UTF_8));
                    }
                    printer.flush();
                    seen = page.integer("count");
                } while (follow && !page.bool("ended"));
            }
        }
    }
}
