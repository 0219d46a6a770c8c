package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows the hub's state, or waits for it to be ready. */
@Command(name = "status", description = "Shows whether the hub is ready, where it listens, and anything that is wrong.")
public final class Status implements Verb {

    private static final Duration PAUSE = Duration.ofMillis(200);

    /** A starting hub may not have written its files, opened its port or started its parts yet. */
    private static final Set<ErrorCode> WHILE_STARTING =
            EnumSet.of(ErrorCode.DISCONNECTED, ErrorCode.UNAVAILABLE, ErrorCode.SHUTDOWN);

    @Option(names = "--wait", description = "Waits until a starting hub is wholly ready.")
    private boolean wait;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long to wait. Default: 120.")
    private Duration timeout = Duration.ofMinutes(2);

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        Message status = wait ? awaitReady(terminal) : terminal.status();
        if (report.isJson()) {
            Report.json(terminal, status.attributes());
        } else {
            Report.align(terminal, describe(status));
        }
        if (!status.bool("ready")) {
            throw notReady(status);
        }
    }

    private Message awaitReady(Terminal terminal) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            try {
                Message status = terminal.status();
                if (status.bool("ready")) {
                    return status;
                }
                throw notReady(status);
            } catch (WaypostException e) {
                if (!WHILE_STARTING.contains(e.code())) {
                    throw e;
                }
                if (deadline - System.nanoTime() < 0) {
                    throw ErrorCode.TIMEOUT.because("Timed out. " + e.getMessage(), e);
                }
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    private static WaypostException notReady(Message status) {
        return ErrorCode.UNAVAILABLE.because("The hub is not ready. It is waiting for: %s."
                .formatted(Report.cell(status.attributes().get("waitingFor"))));
    }

    private static List<List<String>> describe(Message status) {
        List<List<String>> rows = new ArrayList<>();
        BiConsumer<String, Object> row = (label, value) -> rows.add(List.of(label, Report.cell(value)));
        row.accept("Hub", "%s, Waypost %s".formatted(status.string("name"), status.string("version")));
        row.accept("State", status.bool("ready") ? "ready" : "not ready");
        row.accept(
                "Up for",
                Duration.ofSeconds(status.integer("uptimeSeconds"))
                        .toString()
                        .substring(2)
                        .toLowerCase(Locale.ROOT));
        List<String> listeners = status.list("listeners", String.class);
        row.accept("Listening on", listeners.isEmpty() ? "nothing" : listeners);
        if (!status.string("advertisedHost").isEmpty()) {
            row.accept("Advertised as", status.string("advertisedHost"));
        }
        row.accept("Key", status.string("key"));
        row.accept("Clients", status.integer("clients"));
        Message parts = status.group("parts");
        parts.attributes()
                .keySet()
                .forEach(part -> parts.group(part)
                        .attributes()
                        .forEach((figure, value) -> row.accept(
                                Character.toUpperCase(figure.charAt(0)) + figure.substring(1), String.valueOf(value))));
        row.accept(
                "Buffered",
                "%d of %d KiB".formatted(status.integer("bufferedBytes") >> 10, status.integer("budgetBytes") >> 10));
        status.groups("shed")
                .forEach(shed -> row.accept(
                        "Shed",
                        "%s (user %s), %d times. %s"
                                .formatted(
                                        Printable.quote(shed.string("name")),
                                        shed.string("user"),
                                        shed.integer("count"),
                                        shed.string("reason"))));
        status.list("problems", String.class).forEach(problem -> row.accept("Problem", problem));
        return rows;
    }
}
