package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.message.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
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

    @Option(
            names = "--all",
            description = "Adds the dispatcher's settings, and each connection's links, counters and last error.")
    private boolean all;

    @Mixin
    private Report report = new Report();

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        Message status = wait ? awaitReady(terminal) : fetch(terminal);
        if (report.isJson()) {
            Report.json(terminal, status.attributes());
        } else {
            Report.align(terminal, new StatusRows(status, all).rows());
        }
        if (!status.bool("ready")) {
            throw notReady(status);
        }
    }

    private Message fetch(Terminal terminal) {
        return terminal.status(all || report.isJson());
    }

    private Message awaitReady(Terminal terminal) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            try {
                Message status = fetch(terminal);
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
}
