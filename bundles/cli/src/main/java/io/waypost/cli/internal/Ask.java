package io.waypost.cli.internal;

import io.waypost.cli.Terminal;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sends one client a request, and prints its reply. */
@Command(
        name = "request",
        description = "Asks one client, and prints its reply.",
        footerHeading = "%nExample:%n",
        footer = "  request boiler status --timeout 2")
public final class Ask extends MessageVerb {

    @Parameters(index = "0", paramLabel = "PEER", description = "A client's name or address.")
    private String peer = "";

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long to wait for the reply. Default: 10.")
    private Duration timeout = Duration.ofSeconds(10);

    @Option(names = "--json", description = "Prints an object: sender, time, route, attributes and body.")
    private boolean json;

    @Override
    public void run(Terminal terminal) throws IOException {
        Message request = toMessage();
        try (Hub hub = terminal.connect("waypost request", Message.EMPTY)) {
            Message reply = Terminal.await(hub.peer(peer).request(request, timeout));
            new Printer(terminal, json)
                    .answer(reply, Map.of("route", reply.stamp().orElseThrow().route()));
        }
    }
}
