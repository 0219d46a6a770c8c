package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Gap;
import io.waypost.client.Letter;
import io.waypost.client.LetterListener;
import io.waypost.message.Message;
import io.waypost.wire.Environment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints the messages that are addressed to a name. */
@Command(
        name = "listen",
        description = "Takes a name, and prints the body of each message and request sent to it, one a line.",
        footerHeading = "%nExample:%n",
        footer = "  listen boiler --echo -a site=north")
public final class Listen implements Verb, LetterListener {

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "Default: WAYPOST_NAME, which a worker is given.")
    private @Nullable String name;

    @Option(names = "--echo", description = "Answers each request with itself. Without it, none is answered.")
    private boolean echo;

    @Option(
            names = {"-a", "--attribute"},
            paramLabel = "NAME=VALUE",
            description = "Shown to others with the name.")
    private List<String> attributes = new ArrayList<>();

    @Mixin
    private Feed feed = new Feed();

    @Option(
            names = "--json",
            description = "Prints an object a line: request, route, sender, time, attributes and body.")
    private boolean json;

    private boolean silenceNoted;

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        String own = Optional.ofNullable(name)
                .or(() -> terminal.variable(Environment.NAME))
                .orElseThrow(() -> ErrorCode.INVALID.because("Give the NAME to listen under."));
        Message identity = Message.of(MessageVerb.parse(attributes));
        feed.run(terminal, json, () -> terminal.connect(own, identity), hub -> {
            hub.listen(this);
            return "listening as %s at %s".formatted(own, hub.address().orElse("no address yet"));
        });
    }

    @Override
    public void onLetter(Letter letter) throws InterruptedException {
        feed.put(letter.message().size(), printer -> {
            printer.message(
                    letter.message(), new TreeMap<>(Map.of("request", letter.isRequest(), "route", letter.route())));
            if (echo && letter.isRequest()) {
                letter.reply(letter.message());
            } else if (letter.isRequest() && !silenceNoted) {
                silenceNoted = true;
                printer.note("That is a request, which is answered only with --echo.");
            }
        });
    }

    @Override
    public void onGap(Gap gap) {
        feed.gap(gap);
    }
}
