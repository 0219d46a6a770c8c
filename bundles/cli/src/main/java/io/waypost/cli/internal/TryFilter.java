package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Tries a filter on an event, with the hub's own rules of comparison but without a hub. */
@Command(
        name = "filter-test",
        description = "Tries a filter on an event. Says which constraints the event fails, and then fails too.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  filter-test \"symbol = 'AB' and price > 10\" -a symbol=AB -a price=9.5",
            "  filter-test 'body.celsius > 30' '{\"celsius\": 31.5}'",
            "  filter-test \"tags has 'urgent'\" --event '{\"tags\": [\"urgent\"]}'"
        })
public final class TryFilter extends MessageVerb {

    @Parameters(index = "0", paramLabel = "FILTER", description = "As sub --where takes it.")
    private String filter = "";

    @Option(names = "--event", paramLabel = "JSON", description = "More attributes, as a JSON object.")
    private String event = "{}";

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException {
        Message message = toMessage(event);
        List<Map<String, String>> failures = Filter.parse(filter).mismatches(message).stream()
                .map(mismatch -> Map.of("fails", mismatch.part().toString(), "because", mismatch.reason()))
                .toList();
        if (report.isJson()) {
            Report.json(terminal, Map.of("matches", failures.isEmpty(), "failures", failures));
        } else if (failures.isEmpty()) {
            Report.println(terminal, "The event matches.");
        } else {
            report.table(terminal, failures, "fails", "because");
        }
        if (!failures.isEmpty()) {
            throw ErrorCode.FAILED.because("The event does not match.");
        }
    }
}
