package io.waypost.cli.internal;

import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Listener;
import io.waypost.message.Message;
import io.waypost.topic.TopicPattern;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints the messages that match patterns. */
@Command(
        name = "sub",
        description = "Prints the body of each message that matches, one a line.",
        footerHeading = "%nExamples:%n",
        footer = {"  sub 'plant/+/temperature'", "  sub 'plant/#' --count 10 --timeout 30 --json"})
public final class Sub implements Verb, Listener {

    @Parameters(
            arity = "1..*",
            paramLabel = "PATTERN",
            description = "A topic, with + for one level and a final # for any number.")
    private List<String> patterns = new ArrayList<>();

    @Mixin
    private Feed feed = new Feed();

    @Option(names = "--json", description = "Prints an object a line: topic, sender, time, attributes and body.")
    private boolean json;

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        patterns.forEach(TopicPattern::new);
        feed.run(terminal, json, () -> terminal.connect("waypost sub", Message.EMPTY), hub -> {
            hub.subscribe(patterns, this);
            return "subscribed";
        });
    }

    @Override
    public void onDelivery(Delivery delivery) throws InterruptedException {
        feed.put(
                delivery.message().size(),
                printer -> printer.message(delivery.message(), Map.of("topic", delivery.topic())));
    }

    @Override
    public void onGap(Gap gap) {
        feed.gap(gap);
    }
}
