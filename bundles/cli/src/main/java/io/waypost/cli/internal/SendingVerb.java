package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.client.Hub;
import io.waypost.client.Observer;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.message.MessageLimits;
import java.io.IOException;
import java.util.Optional;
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

    boolean readsLines() {
        return lines || jsonLines;
    }

    /** The message that the arguments give, which each line then adds to. */
    Message checkedMessage() {
        if (lines && (jsonLines || hasBody())) {
            throw ErrorCode.INVALID.because(
                    "--lines takes its bodies from standard input, so it goes with neither BODY nor --json-lines.");
        }
        return toMessage();
    }

    /** Returns nothing at the end. It checks the limits here, where the number of the line is known. */
    Optional<Message> nextMessage(Lines input, Message given, MessageLimits limits) throws IOException {
        try {
            byte[] line = lines ? input.next() : input.nextFilled();
            if (line == null) {
                return Optional.empty();
            }
            Message next = lines
                    ? given.withBody(line)
                    : given.toBuilder()
                            .attributes(MessageJson.readAttributes(line))
                            .build();
            if (lines) {
                limits.checkSize(next.size());
            } else {
                limits.check(next);
            }
            return Optional.of(next);
        } catch (WaypostException e) {
            throw e.code()
                    .because(
                            "Line %d: %s Only the lines before it were sent.".formatted(input.number(), e.getMessage()),
                            e);
        }
    }

    void send(Terminal terminal, String clientName, Function<Hub, Consumer<Message>> destination) throws IOException {
        Message given = checkedMessage();
        try (Hub hub = terminal.connect(clientName, Message.EMPTY)) {
            if (readsLines()) {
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
        while (!failed) {
            Optional<Message> next;
            try {
                next = nextMessage(input, given, hub.limits());
            } catch (WaypostException e) {
                hub.flush();
                throw e;
            }
            if (next.isEmpty()) {
                return;
            }
            sender.accept(next.get());
        }
    }
}
