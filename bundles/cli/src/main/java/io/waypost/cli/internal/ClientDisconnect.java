package io.waypost.cli.internal;

import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import io.waypost.wire.Names;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Throws a client out. */
@Command(
        name = "client-disconnect",
        description = "Disconnects a client, which stays away until its program starts again.")
public final class ClientDisconnect implements Verb {

    @Parameters(index = "0", paramLabel = "PEER", description = "A client's name or address.")
    private String client = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "REASON",
            description = "Shown to the client and its watchers.")
    private @Nullable String reason;

    @Option(names = "--reconnect", description = "Lets the client come back by itself.")
    private boolean reconnect;

    @Override
    public void run(Terminal terminal) throws IOException {
        Message.Builder request = Message.builder().attribute("client", client).attribute("reconnect", reconnect);
        if (reason != null) {
            request.attribute("reason", reason);
        }
        PeerInfo gone = PeerInfo.of(terminal.ask(Names.CLIENT_DISCONNECT, request.build()));
        Report.println(terminal, "Disconnected %s.".formatted(gone));
    }
}
