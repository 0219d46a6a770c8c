package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Listener;
import io.waypost.client.SequenceListener;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.topic.TopicPattern;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints the messages that match patterns and a filter, or the matches of a sequence. */
@Command(
        name = "sub",
        description = "Prints the body of each message that matches, one a line.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sub 'plant/+/temperature'",
            "  sub 'plant/#' --count 10 --timeout 30 --json",
            "  sub 'plant/#' --where \"celsius > 30 and site = 'north'\"",
            "  sub logins --where 'ok = false' --then 'ok = false' --then 'ok = true' --within 1m --per user"
        })
public final class Sub implements Verb, Listener, SequenceListener {

    @Parameters(
            arity = "1..*",
            paramLabel = "PATTERN",
            description = "A topic, with + for one level and a final # for any number.")
    private List<String> patterns = new ArrayList<>();

    @Option(names = "--where", paramLabel = "FILTER", description = "Takes only the messages that match it.")
    private @Nullable String where;

    @Option(
            names = "--then",
            paramLabel = "FILTER",
            description = "A further step of a sequence, whose matches are printed whole and count as one.")
    private List<String> then = new ArrayList<>();

    @Option(
            names = "--within",
            paramLabel = "DURATION",
            description = "The longest that a match may take, such as 500ms, 30s, 5m or 2h.")
    private @Nullable Duration within;

    @Option(
            names = "--per",
            paramLabel = "ATTRIBUTE",
            description = "Follows the sequence apart for each of its values.")
    private @Nullable String per;

    @Option(names = "--retained", description = "Starts with the retained messages that match.")
    private boolean retained;

    @Mixin
    private Feed feed = new Feed();

    @Option(
            names = "--json",
            description = "Prints an object a line: topic, sender, time, attributes and body, or a match's events.")
    private boolean json;

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        patterns.forEach(TopicPattern::new);
        if (where != null && patterns.stream().skip(1).anyMatch(pattern -> pattern.matches("(?i)and|or"))) {
            throw ErrorCode.INVALID.because("The filter has been split into words. Put the whole of it in quotes.");
        }
        Consumer<Hub> subscribing = then.isEmpty() ? forMessages() : forSequence();
        feed.run(terminal, json, () -> terminal.connect("waypost sub", Message.EMPTY), hub -> {
            subscribing.accept(hub);
            return "subscribed";
        });
    }

    private Consumer<Hub> forMessages() {
        if (within != null || per != null) {
            throw ErrorCode.INVALID.because("--within and --per are for a sequence. Add its later steps with --then.");
        }
        Filter filter = filterOf(where);
        return hub -> hub.subscribe(patterns, List.of(filter), this).stream()
                .filter(subscription -> retained)
                .forEach(subscription -> Terminal.await(subscription.recall()));
    }

    private Consumer<Hub> forSequence() {
        if (retained) {
            throw ErrorCode.INVALID.because("A sequence is of live messages, and takes no --retained.");
        }
        if (where == null) {
            throw ErrorCode.INVALID.because("--then needs --where, which is the first step.");
        }
        if (patterns.size() > 1) {
            throw ErrorCode.INVALID.because("A sequence takes one pattern. Widen it with + or #.");
        }
        List<Filter> steps = new ArrayList<>(List.of(parse("--where", where)));
        then.forEach(step -> steps.add(parse("--then", step)));
        Sequence sequence = new Sequence(
                steps, Optional.ofNullable(within), Optional.ofNullable(per).map(Sub::key));
        return hub -> hub.subscribe(patterns.getFirst(), sequence, this);
    }

    /** A name may be given bare, whatever it holds, or in a filter's backquotes. */
    private static Field key(String name) {
        if (name.isBlank()) {
            throw ErrorCode.INVALID.because("--per needs the name of an attribute.");
        }
        return name.contains("`") ? Field.parse(name) : Field.of(name);
    }

    /** Takes the value of a {@code --where}, if there was one. */
    static Filter filterOf(@Nullable String text) {
        return text == null ? Filter.everything() : parse("--where", text);
    }

    private static Filter parse(String option, String text) {
        try {
            return Filter.parse(text);
        } catch (WaypostException e) {
            throw e.code().because("%s %s: %s".formatted(option, Printable.quote(text), e.getMessage()), e);
        }
    }

    @Override
    public void onDelivery(Delivery delivery) throws InterruptedException {
        feed.put(
                delivery.message().size(),
                printer -> printer.message(delivery.message(), Map.of("topic", delivery.topic())));
    }

    @Override
    public void onMatch(List<Delivery> events) throws InterruptedException {
        feed.put(events.stream().mapToInt(event -> event.message().size()).sum(), printer -> printer.match(events));
    }

    @Override
    public void onGap(Gap gap) {
        feed.gap(gap);
    }
}
