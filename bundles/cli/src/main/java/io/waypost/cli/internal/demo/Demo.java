package io.waypost.cli.internal.demo;

import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.message.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the {@link Plant}, and says how far each way of messaging has come. */
@Command(
        name = "demo",
        description = "Simulates a few sensors and workers under demo/, which use every way of messaging.")
public final class Demo implements Verb {
    private static final Duration READINGS = Duration.ofMillis(100);
    private static final int READINGS_A_LINE = 20;

    private static final String STORY = """
            A small plant is running under demo/.

              topics     Three sensors publish their temperatures, and a dashboard gets them all.
              filters    An alarm gets only those where celsius > 80.
              peers      It asks the hot sensor, by name, how it is.
              queues     It puts an inspection in a queue that two workers share. Now and then one is a dead letter.
              calls      A worker queues a call of the printer.
              mailboxes  The printer tells the supervisor's mailbox.
            """;

    @Option(names = "--seconds", paramLabel = "SECONDS", description = "How long to run. Default: until Ctrl-C.")
    private @Nullable Duration length;

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        try (Plant plant = new Plant(terminal)) {
            plant.start();
            Report.println(terminal, STORY);
            Message parts = terminal.status(false).group("parts");
            for (String url :
                    parts.has("console") ? parts.group("console").list("console", String.class) : List.<String>of()) {
                Report.println(terminal, "Watch it at " + url + "\n");
            }

            long readings = length == null ? Long.MAX_VALUE : length.dividedBy(READINGS);
            for (long reading = 1; reading <= readings; reading++) {
                plant.measure(reading);
                Thread.sleep(READINGS);
                if (reading % READINGS_A_LINE == 0) {
                    Report.println(terminal, plant.tally());
                }
            }
        }
    }
}
