package io.waypost.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.client.Delivery;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.message.Stamp;
import io.waypost.text.Printable;
import java.io.BufferedOutputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes messages to a terminal, as bodies or as JSON, a line each. What it writes gathers until a flush. */
final class Printer implements Flushable {

    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}&&[^\\t\\n]]");

    private final Terminal terminal;
    private final OutputStream out;
    private final @Nullable JsonGenerator generator;
    private final boolean screen;

    /** How one thing is shown. */
    interface Form<T> {

        void print(Printer printer, T thing) throws IOException;
    }

    Printer(Terminal terminal, boolean json) throws IOException {
        this(terminal, terminal.out(), json);
    }

    Printer(Terminal terminal, OutputStream sink, boolean json) throws IOException {
        this.terminal = terminal;
        this.out = new BufferedOutputStream(sink);
        this.generator = json ? MessageJson.generator(out) : null;
        this.screen = terminal.isScreen();
    }

    /** In JSON those fields come first. */
    void message(Message message, Map<String, Object> fields) throws IOException {
        if (generator == null) {
            bytes(message.body());
            return;
        }
        MessageJson.writeObject(generator, message, fields);
        generator.writeRaw('\n');
    }

    /** Like {@link #message}, and outside JSON the time, the sender's user and any remark stand before the body. */
    void stamped(Message message, String remark, Map<String, Object> fields) throws IOException {
        if (generator == null) {
            Stamp stamp = message.stamp().orElseThrow();
            String before = Stream.of(
                            stamp.time().truncatedTo(ChronoUnit.SECONDS).toString(),
                            stamp.sender().user(),
                            remark.isEmpty() ? "" : "(" + remark + ")",
                            Report.cell(message.attributes()))
                    .filter(part -> !part.isEmpty())
                    .collect(Collectors.joining("  ", "", "  "));
            out.write(Printable.escape(before).getBytes(UTF_8));
        }
        message(message, fields);
    }

    /** Flushes, and returns how many there were. */
    <T> long all(Stream<T> things, Form<T> form) throws IOException {
        long count = 0;
        for (Iterator<T> each = things.iterator(); each.hasNext(); count++) {
            form.print(this, each.next());
        }
        flush();
        return count;
    }

    /** Writes a line for each event's body, or one line of JSON for them all. */
    void match(List<Delivery> events) throws IOException {
        if (generator == null) {
            for (Delivery event : events) {
                bytes(event.message().body());
            }
            return;
        }
        generator.writeStartObject();
        generator.writeArrayFieldStart("events");
        for (Delivery event : events) {
            MessageJson.writeObject(generator, event.message(), Map.of("topic", event.topic()));
        }
        generator.writeEndArray();
        generator.writeEndObject();
        generator.writeRaw('\n');
    }

    /** Like {@link #message}, but an answer that is all attributes is not shown as an empty line. It flushes. */
    void answer(Message answer, Map<String, Object> fields) throws IOException {
        if (generator == null && answer.bodySize() == 0 && !answer.attributes().isEmpty()) {
            Report.json(terminal, answer.attributes());
        } else {
            message(answer, fields);
            flush();
        }
    }

    /** Writes one of two forms of the same thing. */
    void line(String text, Map<String, Object> json) throws IOException {
        if (generator == null) {
            bytes(text.getBytes(UTF_8));
        } else {
            MessageJson.writeValue(generator, json);
            generator.writeRaw('\n');
        }
    }

    void bytes(byte[] line) throws IOException {
        out.write(
                screen
                        ? CONTROLS.matcher(new String(line, UTF_8))
                                .replaceAll(control -> Matcher.quoteReplacement(Printable.escape(control.group())))
                                .getBytes(UTF_8)
                        : line);
        out.write('\n');
    }

    /** Says something apart from the output, after what has been written. */
    void note(String line) throws IOException {
        flush();
        terminal.note(line);
    }

    @Override
    public void flush() throws IOException {
        (generator == null ? out : generator).flush();
    }
}
