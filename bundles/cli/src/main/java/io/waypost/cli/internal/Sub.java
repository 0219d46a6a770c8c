package io.waypost.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.text.Printable;
import io.waypost.topic.TopicPattern;
import java.io.BufferedOutputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints the messages that match patterns. */
@Command(
        name = "sub",
        description = "Prints the body of each message that matches, one a line.",
        footerHeading = "%nExamples:%n",
        footer = {"  sub 'plant/+/temperature'", "  sub 'plant/#' --count 10 --timeout 30 --json"})
public final class Sub implements Verb {

    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}&&[^\\t\\n]]");

    @Parameters(
            arity = "1..*",
            paramLabel = "PATTERN",
            description = "A topic, with + for one level and a final # for any number.")
    private List<String> patterns = new ArrayList<>();

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Stops after N messages.")
    private @Nullable Long count;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "Stops this long after subscribing, and fails if that is before the count.")
    private @Nullable Duration timeout;

    @Option(names = "--json", description = "Prints an object a line: topic, sender, time, attributes and body.")
    private boolean json;

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        if (count != null && count < 0) {
            throw ErrorCode.INVALID.because("--count cannot be negative.");
        }
        patterns.forEach(TopicPattern::new);
        try (Hub hub = terminal.connect("waypost sub");
                Feed feed = new Feed()) {
            hub.observe(feed);
            hub.subscribe(patterns, feed);
            terminal.note("subscribed");
            long printed = print(feed, terminal);
            if (count != null && printed < count) {
                throw ErrorCode.TIMEOUT.because("Timed out with %d of %d messages.".formatted(printed, count));
            }
        }
    }

    private long print(Feed feed, Terminal terminal) throws IOException, InterruptedException {
        OutputStream out = new BufferedOutputStream(terminal.out());
        JsonGenerator generator = json ? MessageJson.generator(out) : null;
        Flushable output = generator == null ? out : generator;
        boolean screen = terminal.isScreen();
        long deadline = System.nanoTime() + (timeout == null ? Long.MAX_VALUE : timeout.toNanos());
        long printed = 0;
        try {
            while ((count == null || printed < count) && deadline - System.nanoTime() > 0) {
                if (feed.isEmpty()) {
                    output.flush();
                }
                Object item = feed.take(deadline - System.nanoTime());
                if (item instanceof Delivery delivery) {
                    if (generator == null) {
                        writeBody(out, delivery.message(), screen);
                    } else {
                        writeJson(generator, delivery);
                    }
                    printed++;
                } else if (item instanceof WaypostException end) {
                    throw end;
                } else if (item != null) {
                    output.flush();
                    terminal.note(item instanceof Gap ? "gap: " + item : item.toString());
                }
            }
        } finally {
            output.flush();
        }
        return printed;
    }

    private static void writeBody(OutputStream out, Message message, boolean screen) throws IOException {
        byte[] body = message.body();
        out.write(
                screen
                        ? CONTROLS.matcher(new String(body, UTF_8))
                                .replaceAll(control -> Matcher.quoteReplacement(Printable.escape(control.group())))
                                .getBytes(UTF_8)
                        : body);
        out.write('\n');
    }

    private static void writeJson(JsonGenerator generator, Delivery delivery) throws IOException {
        generator.writeStartObject();
        generator.writeStringField("topic", delivery.topic());
        MessageJson.writeFields(generator, delivery.message());
        generator.writeEndObject();
        generator.writeRaw('\n');
    }
}
