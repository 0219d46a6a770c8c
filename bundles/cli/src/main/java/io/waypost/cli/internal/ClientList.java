package io.waypost.cli.internal;

import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.message.Message;
import io.waypost.wire.Names;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Shows who is connected. */
@Command(name = "client-list", description = "Lists the connected clients.")
public final class ClientList implements Verb {

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException {
        List<Message> clients = terminal.ask(Names.CLIENT_LIST, Message.EMPTY).groups("clients");
        report.table(
                terminal,
                clients.stream().map(Message::attributes).toList(),
                "address",
                "name",
                "user",
                "from",
                "since",
                "requests",
                "deliveries",
                "outboxBytes",
                "slowed");
    }
}
