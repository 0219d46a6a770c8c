package io.waypost.cli.internal;

import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.message.Message;
import io.waypost.wire.Names;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Shows who provides each action. */
@Command(name = "action-list", description = "Lists each action's providers, in the order in which they are asked.")
public final class ActionList implements Verb {

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException {
        report.table(
                terminal,
                terminal.ask(Names.ACTION_LIST, Message.EMPTY).groups("actions").stream()
                        .map(Message::attributes)
                        .toList(),
                "action",
                "order",
                "ranking",
                "bundle",
                "provider");
    }
}
