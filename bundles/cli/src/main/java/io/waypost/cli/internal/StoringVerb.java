package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.client.Hub;
import io.waypost.client.PutOption;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A verb that has the hub store one message, or one for each line of input, and says how many it has confirmed. */
abstract class StoringVerb extends SendingVerb {

    /** Stores a batch. */
    interface Destination {

        CompletableFuture<Boolean> put(List<Message> messages, PutOption... options);
    }

    @Option(
            names = "--ttl",
            paramLabel = "DURATION",
            description = "Gives it up if it waits for so long, such as 30s, 5m or 2h.")
    private @Nullable Duration timeToLive;

    @Option(
            names = "--idempotency-key",
            paramLabel = "KEY",
            description = "Stores nothing if this key has been seen. With lines, each has KEY:1, KEY:2 and so on.")
    private @Nullable String key;

    @Option(names = "--stdin", description = "Sends all of standard input as one body.")
    private boolean wholeInput;

    private @Nullable Batcher<Message> batcher;

    boolean isGivenMessages() {
        return hasBody() || readsLines() || wholeInput;
    }

    PutOption[] options(@Nullable Duration delay, long number) {
        return Stream.of(
                        Optional.ofNullable(delay).map(PutOption::delay),
                        Optional.ofNullable(timeToLive).map(PutOption::timeToLive),
                        Optional.ofNullable(key).map(text -> PutOption.key(number > 0 ? text + ":" + number : text)))
                .flatMap(Optional::stream)
                .toArray(PutOption[]::new);
    }

    void store(Terminal terminal, String clientName, @Nullable Duration delay, Function<Hub, Destination> destination)
            throws IOException {
        if (wholeInput && (hasBody() || readsLines())) {
            throw ErrorCode.INVALID.because("--stdin is the body, so it goes with neither BODY nor lines.");
        }
        Message given = checkedMessage();
        try (Hub hub = terminal.connect(clientName, Message.EMPTY)) {
            Destination target = destination.apply(hub);
            Batcher<Message> batches = new Batcher<>(
                    hub.limits(), batch -> target.put(batch, options(delay, readsLines() ? confirmed() + 1 : 0)));
            batcher = batches;
            if (readsLines()) {
                storeLines(terminal, hub.limits(), given, batches);
            } else {
                Message only = withInput(terminal, given, hub.limits());
                batches.add(only, only.size());
                batches.flush();
            }
        } finally {
            long repeated = batcher == null ? 0 : batcher.repeated();
            Report.println(
                    terminal,
                    "%d confirmed%s"
                            .formatted(
                                    confirmed(),
                                    repeated == 0 ? "" : ", of which %d had been stored before".formatted(repeated)));
        }
    }

    private Message withInput(Terminal terminal, Message given, MessageLimits limits) throws IOException {
        if (wholeInput) {
            byte[] body = terminal.in().readNBytes(limits.bytes() + 1);
            if (body.length > limits.bytes()) {
                throw ErrorCode.LIMIT.because(
                        "The input is over the limit of %d bytes (maxMessageBytes).".formatted(limits.bytes()));
            }
            return given.withBody(body);
        }
        if (!hasBody() && given.size() == 0 && terminal.hasInput()) {
            throw ErrorCode.INVALID.because("The message would be empty, and there is input. Give --lines or --stdin.");
        }
        return given;
    }

    private long confirmed() {
        return batcher == null ? 0 : batcher.confirmed();
    }

    private void storeLines(Terminal terminal, MessageLimits limits, Message given, Batcher<Message> batches)
            throws IOException {
        Lines input = new Lines(terminal.in(), limits.bytes());
        while (true) {
            Optional<Message> next;
            try {
                next = nextMessage(input, given, limits);
            } catch (WaypostException e) {
                batches.flush();
                throw e;
            }
            next.ifPresent(message -> batches.add(message, message.size()));
            if (next.isEmpty() || key != null || !input.isReady()) {
                batches.flush();
            }
            if (next.isEmpty()) {
                return;
            }
        }
    }
}
