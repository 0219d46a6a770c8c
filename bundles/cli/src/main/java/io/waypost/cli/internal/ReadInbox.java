package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a mailbox's entries, and so removes them. */
@Command(
        name = "inbox",
        description = {
            "Prints the entries of your mailbox, each with its time and sender, and removes what it has written.",
            "Only its owner may: bin/waypost takes --user, and Karaf's shell asks for the owner's password."
        },
        footerHeading = "%nExample:%n",
        footer = "  inbox ann --follow")
public final class ReadInbox implements Verb {

    @Parameters(paramLabel = "MAILBOX", description = "Your user's name, or a name below that.")
    private String mailbox = "";

    @Option(
            names = {"-f", "--follow"},
            description = "Waits for more when it is empty.")
    private boolean follow;

    @Option(names = "--peek", description = "Removes nothing.")
    private boolean peek;

    @Mixin
    private Feed feed = new Feed();

    @Option(names = "--json", description = "Prints an object a line: sender, time, attributes and body.")
    private boolean json;

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        QueueNames.checkMailbox(mailbox);
        Supplier<Hub> client = () -> terminal.connectAs(QueueNames.ownerOf(mailbox), "waypost inbox");
        if (peek && follow) {
            throw ErrorCode.INVALID.because("--peek shows what is there now, so it does not go with --follow.");
        }
        if (peek) {
            try (Hub hub = client.get()) {
                new Printer(terminal, json)
                        .all(
                                hub.mailbox(mailbox)
                                        .reader()
                                        .atMost(feed.count())
                                        .browse(),
                                (printer, entry) -> print(printer, entry.message()));
            }
            return;
        }
        feed.run(terminal, json, client, hub -> {
            new JobPrinter(feed, (printer, job) -> print(printer, job.message()))
                    .start(hub.mailbox(mailbox).reader());
            if (!follow) {
                feed.endWhenIdleAnd(hub.mailbox(mailbox)::isEmpty);
            }
            return follow ? "following " + mailbox : "";
        });
    }

    private static void print(Printer printer, Message message) throws IOException {
        printer.stamped(message, "", Map.of());
    }
}
