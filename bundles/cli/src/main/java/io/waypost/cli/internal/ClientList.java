package io.waypost.cli.internal;

import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.message.Message;
import io.waypost.wire.Names;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows who is connected. */
@Command(
        name = "client-list",
        description = "Lists the connected clients.",
        footerHeading = "%nExample:%n",
        footer = "  client-list --order backlog --count 10")
public final class ClientList implements Verb {
    @Option(
            names = "--order",
            paramLabel = "ORDER",
            description = "oldest, busiest, backlog or losses. Default: oldest.")
    private String order = "oldest";

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Only the first N.")
    private long count = Long.MAX_VALUE;

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException {
        List<Message> clients = terminal.ask(Names.CLIENT_LIST, Message.of("order", order, "count", count))
                .groups("clients");
        report.table(
                terminal,
                clients.stream()
                        .map(client -> report.isJson() ? client.attributes() : row(client))
                        .toList(),
                "address",
                "name",
                "user",
                "from",
                "since",
                "received",
                "sent",
                "rate",
                "dropped",
                "outboxBytes",
                "slowed");
    }

    private static Map<String, @Nullable Object> row(Message client) {
        Message counters = client.group("counters");
        Map<String, @Nullable Object> row = new HashMap<>(client.attributes());
        row.put("received", counters.integer("messagesReceived"));
        row.put("sent", counters.integer("messagesSent"));
        row.put("rate", client.integer("messagesASecond") + "/s");
        row.put("dropped", client.integer("lost"));
        return row;
    }
}
