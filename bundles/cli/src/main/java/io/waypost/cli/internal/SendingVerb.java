package io.waypost.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.client.Hub;
import io.waypost.client.Observer;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** A verb that sends one message, or one for each line of input, and waits until the hub has them. */
abstract class SendingVerb extends MessageVerb {

    @Option(names = "--lines", description = "Sends each line of standard input as a body.")
    private boolean lines;

    @Option(names = "--json-lines", description = "Sends each line of standard input, a JSON object, as attributes.")
    private boolean jsonLines;

    private volatile boolean failed;

    void send(Terminal terminal, String clientName, Function<Hub, Consumer<Message>> destination) throws IOException {
        if (lines && (jsonLines || hasBody())) {
            throw ErrorCode.INVALID.because(
                    "--lines takes its bodies from standard input, so it goes with neither BODY nor --json-lines.");
        }
        Message given = toMessage();
        try (Hub hub = terminal.connect(clientName, Message.EMPTY)) {
            if (lines || jsonLines) {
                sendLines(
                        hub,
                        destination.apply(hub),
                        new Lines(terminal.in(), hub.limits().bytes()),
                        given);
            } else {
                destination.apply(hub).accept(given);
            }
            hub.flush();
        }
    }

    private void sendLines(Hub hub, Consumer<Message> sender, Lines input, Message given) throws IOException {
        hub.observe(new Observer() {
            @Override
            public void sendFailed(WaypostException cause) {
                failed = true;
            }
        });
        try {
            for (byte[] line = input.next(); line != null && !failed; line = input.next()) {
                if (lines) {
                    sender.accept(given.withBody(line));
                } else if (!new String(line, UTF_8).isBlank()) {
                    Message next = given.toBuilder()
                            .attributes(MessageJson.readAttributes(line))
                            .build();
                    // Checked here, where the number of the line is known.
                    hub.limits().check(next);
                    sender.accept(next);
                }
            }
        } catch (WaypostException e) {
            if (e.code() != ErrorCode.INVALID && e.code() != ErrorCode.LIMIT) {
                throw e;
            }
            hub.flush();
            throw e.code()
                    .because(
                            "Line %d: %s Only the lines before it were sent.".formatted(input.number(), e.getMessage()),
                            e);
        }
    }
}
