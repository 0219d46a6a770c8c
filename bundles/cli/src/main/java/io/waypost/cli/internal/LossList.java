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
import picocli.CommandLine.Option;

/** Shows whose messages were refused or dropped. */
@Command(
        name = "loss-list",
        description = "Lists whose messages were refused or dropped, and who was shed, latest first.")
public final class LossList implements Verb {

    @Option(names = "--search", paramLabel = "TEXT", description = "Only clients whose name or user contains it.")
    private String search = "";

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException {
        List<Message> losses =
                terminal.ask(Names.LOSS_LIST, Message.of("search", search)).groups("losses");
        report.table(
                terminal,
                losses.stream().map(Message::attributes).toList(),
                "time",
                "name",
                "user",
                "kind",
                "cause",
                "count",
                "reason");
    }
}
