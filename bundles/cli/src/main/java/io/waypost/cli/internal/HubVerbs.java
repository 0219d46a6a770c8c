package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.wire.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs that make and show this hub's links with others. */
public final class HubVerbs {

    private HubVerbs() {}

    private static void change(Terminal terminal, LinkChange change, Map<String, Object> login) throws IOException {
        try (Hub hub = terminal.connect("waypost link", Message.EMPTY)) {
            Report.println(terminal, change.make(hub, login));
        }
    }

    private static List<Map<String, @Nullable Object>> rows(Message answer, String attribute) {
        return answer.groups(attribute).stream().map(Message::attributes).toList();
    }

    @Command(
            name = "hub-connect",
            description =
                    "Links this hub with another, or changes that link. Options that are not given stay as they were.",
            footerHeading = "%nExample:%n",
            footer =
                    "  hub-connect hq tls:hq.example.com:4145 --user north --password-file north.password --ca hq-ca.pem")
    public static final class Connect implements Verb {

        @Parameters(index = "0", paramLabel = "ID", description = "The other hub's name, as its status shows it.")
        private String hub = "";

        @Parameters(
                index = "1",
                paramLabel = "ADDRESS",
                description = "Where it listens. Beyond loopback that takes tls.")
        private String address = "";

        @Parameters(
                index = "2",
                arity = "0..1",
                paramLabel = "COST",
                description = "Messages take the cheapest way. Default: 1.")
        private @Nullable String cost;

        @Option(
                names = {"-u", "--user"},
                paramLabel = "USER",
                description = "A user of the other hub, with the role hub there.")
        private @Nullable String user;

        @Option(
                names = "--password-file",
                paramLabel = "FILE",
                description = "Has that user's password, which this hub then keeps.")
        private @Nullable Path passwordFile;

        @Option(names = "--ca", paramLabel = "FILE", description = "The PEM authority of the other hub's certificate.")
        private @Nullable Path authority;

        @Option(
                names = "--hub-key",
                paramLabel = "KEY",
                description = "The other hub's etc/waypost-hub.pub, or the text in it.")
        private @Nullable String hubKey;

        @Option(names = "--role", paramLabel = "ROLE", description = "What the other hub may do here. Default: hub.")
        private @Nullable String role;

        @Option(
                names = "--plaintext",
                description = "Lets the link go beyond loopback without TLS. It needs --hub-key.")
        private boolean plaintext;

        @Override
        public void run(Terminal terminal) throws IOException {
            change(
                    terminal,
                    LinkChange.connect(hub, address, cost),
                    new LinkLogin(user, passwordFile, authority, hubKey, role, plaintext).read(terminal));
        }
    }

    @Command(name = "hub-disconnect", description = "Removes the link with a hub, whichever of the two has dialled.")
    public static final class Disconnect implements Verb {

        @Parameters(index = "0", paramLabel = "ID", description = "The other hub's name.")
        private String hub = "";

        @Override
        public void run(Terminal terminal) throws IOException {
            change(terminal, LinkChange.disconnect(hub), Map.of());
        }
    }

    @Command(name = "hub-links", description = "Lists this hub's links.")
    public static final class ListLinks implements Verb {

        @Mixin
        private Report report = new Report();

        @Override
        public void run(Terminal terminal) throws IOException {
            report.table(
                    terminal,
                    rows(terminal.ask(Names.HUB_LINKS, Message.EMPTY), "links"),
                    "hub",
                    "direction",
                    "address",
                    "cost",
                    "state",
                    "user",
                    "bytesSent",
                    "bytesReceived",
                    "problem");
        }
    }

    @Command(name = "hub-routes", description = "Lists the other hubs, and the way to each.")
    public static final class ListRoutes implements Verb {

        @Mixin
        private Report report = new Report();

        @Override
        public void run(Terminal terminal) throws IOException {
            report.table(
                    terminal,
                    rows(terminal.ask(Names.HUB_ROUTES, Message.EMPTY), "routes"),
                    "hub",
                    "state",
                    "cost",
                    "next",
                    "wants",
                    "clients",
                    "backlogBytes",
                    "missed",
                    "refused");
        }
    }

    @Command(
            name = "topology",
            description = "Shows all links of the overlay.",
            footerHeading = "%nExample:%n",
            footer = "  topology --dot | dot -Tsvg > overlay.svg")
    public static final class Topology implements Verb {

        @Mixin
        private Report report = new Report();

        @Option(names = "--dot", description = "Prints a graph for Graphviz.")
        private boolean dot;

        @Override
        public void run(Terminal terminal) throws IOException {
            if (dot && report.isJson()) {
                throw ErrorCode.INVALID.because("--dot does not go with --json.");
            }
            Message topology = terminal.ask(Names.TOPOLOGY, Message.EMPTY);
            List<String> unreachable = topology.list("unreachable", String.class);
            if (dot) {
                Report.println(terminal, graph(topology, unreachable));
            } else if (report.isJson()) {
                Report.json(terminal, topology.attributes());
            } else {
                report.table(terminal, rows(topology, "links"), "from", "to", "cost");
                if (!unreachable.isEmpty()) {
                    Report.println(terminal, "Unreachable: " + Report.cell(unreachable));
                }
            }
        }

        private static String graph(Message topology, List<String> unreachable) {
            return Stream.of(
                            topology.list("hubs", String.class).stream()
                                    .map(hub -> Printable.quote(hub)
                                            + (hub.equals(topology.string("hub")) ? " [style=bold]" : "")),
                            unreachable.stream().map(hub -> Printable.quote(hub) + " [style=dashed]"),
                            topology.groups("links").stream()
                                    .map(link -> "%s -- %s [label=%d]"
                                            .formatted(
                                                    Printable.quote(link.string("from")),
                                                    Printable.quote(link.string("to")),
                                                    link.integer("cost"))))
                    .flatMap(lines -> lines)
                    .map(line -> "  " + line + ";\n")
                    .collect(Collectors.joining("", "graph overlay {\n", "}"));
        }
    }
}
