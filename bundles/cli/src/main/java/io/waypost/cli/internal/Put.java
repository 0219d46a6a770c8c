package io.waypost.cli.internal;

import io.waypost.cli.Terminal;
import io.waypost.queued.QueueNames;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Puts one message into a queue, or one for each line of input. */
@Command(
        name = "put",
        description =
                "Puts messages into a queue, and prints how many are on disk. After a failure those are the first so many.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  put thumbnails a.png -a width=64",
            "  put reminders 'call back' --delay 2h --idempotency-key ticket-17",
            "  put thumbnails --lines < files.txt"
        })
public final class Put extends StoringVerb {

    @Parameters(index = "0", paramLabel = "QUEUE", description = "Made if it is not there.")
    private String queue = "";

    @Option(names = "--delay", paramLabel = "DURATION", description = "Keeps it from consumers for so long.")
    private @Nullable Duration delay;

    @Override
    public void run(Terminal terminal) throws IOException {
        QueueNames.checkQueue(queue);
        store(terminal, "waypost put", delay, hub -> hub.queue(queue)::putAll);
    }
}
