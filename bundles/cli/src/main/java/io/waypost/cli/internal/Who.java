package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Watcher;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PresenceChange;
import io.waypost.text.Printable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows the other clients, once or as they come and go. */
@Command(
        name = "who",
        description = "Lists the other clients.",
        footerHeading = "%nExamples:%n",
        footer = {"  who", "  who boiler --watch --json"})
public final class Who implements Verb, Watcher {

    private static final int CHANGE_BYTES = 512;

    @Parameters(arity = "0..1", paramLabel = "PEER", description = "Only those with this name or address.")
    private @Nullable String peer;

    @Option(
            names = "--watch",
            description = "Prints a line for each that is present, and then for each join and leave.")
    private boolean watch;

    @Mixin
    private Feed feed = new Feed();

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        if (watch) {
            feed.run(terminal, report.isJson(), () -> terminal.connect("waypost who", Message.EMPTY), hub -> {
                hub.peers().watch(this);
                return "watching";
            });
            return;
        }
        if (feed.hasOptions()) {
            throw ErrorCode.INVALID.because("--count and --timeout go with --watch.");
        }
        try (Hub hub = terminal.connect("waypost who", Message.EMPTY)) {
            List<PeerInfo> peers =
                    peer == null ? hub.peers().list() : hub.peers().list(peer);
            report.table(
                    terminal,
                    peers.stream().map(PeerInfo::toGroup).toList(),
                    "address",
                    "name",
                    "user",
                    "route",
                    "attributes");
        }
    }

    @Override
    public void onPresent(List<PeerInfo> peers) throws InterruptedException {
        for (PeerInfo present : peers) {
            show("present", present, "");
        }
    }

    @Override
    public void onChanges(List<PresenceChange> changes) throws InterruptedException {
        for (PresenceChange change : changes) {
            show(change.kind().keyword(), change.peer(), change.reason());
        }
    }

    private void show(String event, PeerInfo other, String reason) throws InterruptedException {
        if (peer == null || peer.equals(other.name()) || peer.equals(other.address())) {
            Map<String, Object> fields = new TreeMap<>(other.toGroup());
            fields.put("event", event);
            fields.put("reason", reason);
            String attributes = Report.cell(other.attributes().attributes());
            String line = Stream.of("%-7s".formatted(event), other.toString(), attributes, Printable.escape(reason))
                    .filter(part -> !part.isEmpty())
                    .collect(Collectors.joining(" "));
            feed.put(CHANGE_BYTES, printer -> printer.line(line, fields));
        }
    }

    @Override
    public void onGap(Gap gap) {
        feed.gap(gap);
    }
}
