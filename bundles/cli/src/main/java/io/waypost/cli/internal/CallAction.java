package io.waypost.cli.internal;

import io.waypost.cli.Terminal;
import io.waypost.topic.TopicName;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Calls an action of the hub or of an extension. */
@Command(
        name = "action",
        description = "Calls an action, and prints the answer's body, or if it has none its attributes.",
        footerHeading = "%nExamples:%n",
        footer = {"  action identify", "  action subscription-list -a topic=plant/valve"})
public final class CallAction extends MessageVerb {

    @Parameters(index = "0", paramLabel = "NAME", description = "One that action-list shows.")
    private String name = "";

    @Option(names = "--json", description = "Prints an object with both attributes and body.")
    private boolean json;

    @Override
    public void run(Terminal terminal) throws IOException {
        TopicName.encode(name);
        new Printer(terminal, json).answer(terminal.ask(name, toMessage()), Map.of());
    }
}
