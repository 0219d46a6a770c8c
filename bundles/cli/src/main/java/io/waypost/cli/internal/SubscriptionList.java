package io.waypost.cli.internal;

import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.message.Message;
import io.waypost.wire.Names;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows who listens to what. */
@Command(name = "subscription-list", description = "Lists the subscriptions.")
public final class SubscriptionList implements Verb {

    @Option(
            names = "--client",
            paramLabel = "CLIENT",
            description = "Only those of the clients with this name or address.")
    private @Nullable String client;

    @Option(
            names = "--topic",
            paramLabel = "TOPIC",
            description = "Only those that would get a message on this topic, if it passed their filters.")
    private @Nullable String topic;

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException {
        Message.Builder request = Message.builder();
        if (client != null) {
            request.attribute("client", client);
        }
        if (topic != null) {
            request.attribute("topic", topic);
        }
        List<Message> subscriptions =
                terminal.ask(Names.SUBSCRIPTION_LIST, request.build()).groups("subscriptions");
        report.table(
                terminal,
                subscriptions.stream().map(Message::attributes).toList(),
                "address",
                "name",
                "user",
                "pattern",
                "suspended",
                "skipped",
                "filter");
    }
}
