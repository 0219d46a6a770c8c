package io.waypost.cli.internal;

import io.waypost.cli.Terminal;
import io.waypost.peer.PeerNames;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Sends one client a message, or one for each line of input. */
@Command(
        name = "send",
        description = "Sends messages to one client, and fails if any cannot be delivered.",
        footerHeading = "%nExample:%n",
        footer = "  send boiler 'shut down' -a urgent=true")
public final class Send extends SendingVerb {

    @Parameters(index = "0", paramLabel = "PEER", description = "A client's name or address.")
    private String peer = "";

    @Override
    public void run(Terminal terminal) throws IOException {
        PeerNames.checkTarget(peer);
        send(terminal, "waypost send", hub -> hub.peer(peer)::send);
    }
}
