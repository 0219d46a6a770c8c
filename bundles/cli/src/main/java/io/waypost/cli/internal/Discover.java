package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.hello.Announcement;
import io.waypost.hello.HelloGroup;
import io.waypost.hello.HelloSocket;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists the hubs that announce themselves. It connects to none. */
@Command(
        name = "discover",
        description = "Lists the hubs that answer a multicast probe. Anyone can answer, so trust none for it.")
public final class Discover implements Verb {

    /** Datagrams get lost, so the time is spread over this many probes. */
    private static final int PROBES = 3;

    private static final int MOST_HUBS = 1000;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long to listen. Default: 1.")
    private Duration timeout = Duration.ofSeconds(1);

    @Option(names = "--group", paramLabel = "ADDRESS", description = "Default: ${DEFAULT-VALUE}.")
    private String group = HelloGroup.DEFAULT_ADDRESS;

    @Option(names = "--port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}.")
    private int port = HelloGroup.DEFAULT_PORT;

    @Option(
            names = "--interface",
            paramLabel = "NAME",
            description = "Probes that network. Default: this machine alone.")
    private String network = "";

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        HelloGroup where = new HelloGroup(group, port, network, network.isEmpty() ? 0 : 1);
        Set<Announcement> heard = ConcurrentHashMap.newKeySet();
        Consumer<Announcement> keep = announcement -> {
            if (heard.size() < MOST_HUBS) {
                heard.add(announcement);
            }
        };
        try (HelloSocket socket = HelloSocket.open(where, keep, () -> {})) {
            for (int i = 0; i < PROBES; i++) {
                socket.probe();
                Thread.sleep(timeout.toMillis() / PROBES);
            }
        }
        if (heard.isEmpty()) {
            throw ErrorCode.DISCONNECTED.because("No hub announced itself at %s.".formatted(where));
        }
        report.table(
                terminal,
                heard.stream()
                        .sorted(Comparator.comparing(Announcement::name))
                        .map(announcement -> announcement.toMessage().attributes())
                        .toList(),
                "name",
                "version",
                "listeners");
    }
}
