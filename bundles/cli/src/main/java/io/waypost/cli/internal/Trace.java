package io.waypost.cli.internal;

import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.wire.Names;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows the way that a publication would take. */
@Command(
        name = "trace",
        description = "Shows who would get a publication, on every hub, and why others would not. It delivers nothing.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  trace plant/boiler --as sensor-7 -a celsius=29.5",
            "  trace alarms/fire '{\"floor\": 3}' --as sensor-7 --search dashboard"
        })
public final class Trace extends MessageVerb {

    @Parameters(index = "0", paramLabel = "TOPIC")
    private String topic = "";

    @Option(
            names = "--as",
            paramLabel = "USER",
            required = true,
            description = "Who would publish it. Or anonymous, or bundle:<symbolic name>.")
    private String user = "";

    @Option(names = "--event", paramLabel = "JSON", description = "More attributes, as a JSON object.")
    private String event = "{}";

    @Option(
            names = "--search",
            paramLabel = "TEXT",
            description = "Only clients and queues whose name or user contains it.")
    private String search = "";

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException {
        Message message = toMessage(event);
        Message request =
                Message.of(Map.of("user", user, "topic", topic, "attributes", message.attributes(), "search", search));
        Message trace = terminal.ask(Names.TRACE, request.withBody(message.body()));
        if (report.isJson()) {
            Report.json(terminal, trace.attributes());
            return;
        }

        String rule = trace.string("rule");
        say(
                terminal,
                "User %s %s publish to %s: %s"
                        .formatted(
                                Printable.quote(user),
                                trace.bool("allowed") ? "may" : "may not",
                                Printable.quote(topic),
                                rule.isEmpty() ? "no rule allows it." : rule));
        for (Message hub : trace.groups("hubs")) {
            show(terminal, hub);
        }
        say(terminal, "");
        say(terminal, trace.string("summary"));
    }

    private void show(Terminal terminal, Message hub) throws IOException {
        List<String> way = hub.list("way", String.class);
        String arrival = switch (hub.string("reached")) {
            case "yes" -> way.size() > 1 ? "Crosses " + String.join(" > ", way) + "." : "Published here.";
            case "no" -> "Not reached. " + hub.string("obstacle");
            default -> "Unknown. " + hub.string("obstacle");
        };
        say(terminal, "");
        say(terminal, "Hub %s. %s".formatted(hub.string("hub"), arrival));
        List<Message> findings = hub.groups("findings");
        if (!findings.isEmpty()) {
            report.table(
                    terminal,
                    findings.stream().map(Message::attributes).toList(),
                    "gets",
                    "kind",
                    "name",
                    "user",
                    "pattern",
                    "filter",
                    "reason");
        } else if (hub.string("reached").equals("yes")) {
            say(terminal, "No subscription or queue matches, or nearly does.");
        }
        for (String note : hub.list("notes", String.class)) {
            say(terminal, note);
        }
    }

    private static void say(Terminal terminal, String line) throws IOException {
        Report.println(terminal, Printable.escape(line));
    }
}
