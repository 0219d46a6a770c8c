package io.waypost.cli.internal;

import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import io.waypost.text.Printable;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Parameters;

/** A verb whose first parameter is a queue, and that needs one client. */
abstract class QueueVerb implements Verb {

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue's name.")
    String queue = "";

    abstract void run(Terminal terminal, Hub hub) throws IOException;

    @Override
    public void run(Terminal terminal) throws IOException {
        QueueNames.checkQueue(queue);
        try (Hub hub = terminal.connect("waypost queue", Message.EMPTY)) {
            run(terminal, hub);
        }
    }

    Message ask(Hub hub, String action, Map<String, Object> more) {
        return Terminal.await(hub.action(action)
                .request(Message.builder()
                        .attribute("queue", queue)
                        .attributes(more)
                        .build()));
    }

    Message describe(Hub hub) {
        return ask(hub, QueueNames.DESCRIBE, Map.of());
    }

    /** The sentence has a {@code %s} for the queue, before any others. */
    void say(Terminal terminal, String sentence, Object... more) throws IOException {
        Report.println(
                terminal,
                sentence.formatted(Stream.concat(Stream.of(Printable.quote(queue)), Stream.of(more))
                        .toArray()));
    }

    static String messages(long count) {
        return count == 1 ? "1 message" : count + " messages";
    }
}
