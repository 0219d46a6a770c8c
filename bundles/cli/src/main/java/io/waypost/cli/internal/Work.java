package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Job;
import io.waypost.client.JobListener;
import io.waypost.client.Taking;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs a program for each message of a queue. */
@Command(
        name = "work",
        description = {
            "Runs a command for each message, with the body on standard input, and acknowledges it on exit 0.",
            "The command gets WAYPOST_QUEUE, WAYPOST_ATTEMPT, WAYPOST_SENDER and, up to 100 kB, WAYPOST_ATTRIBUTES as JSON."
        },
        footerHeading = "%nExample:%n",
        footer = "  work thumbnails -- sh -c 'convert \"$(cat)\" -resize 64 small.png'")
public final class Work implements Verb, JobListener {

    /** Linux takes 128 KiB in one variable. */
    private static final int LONGEST_VARIABLE = 100_000;

    /** Ctrl-C reaches the command too, which may end of it, with a code above this, a moment before this process hears. */
    private static final int KILLED = 128;

    private static final long SIGNAL_MILLIS = 200;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    @Parameters(index = "0", paramLabel = "QUEUE", description = "Made if it is not there.")
    private String queue = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "COMMAND", description = "After --. No shell reads it.")
    private List<String> command = new ArrayList<>();

    @Mixin
    private GroupOptions group = new GroupOptions();

    @Mixin
    private Feed feed = new Feed();

    /** Held while a message is worked on. */
    private final Lock busy = new ReentrantLock(true);

    private final CountDownLatch signalled = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Process running;
    private volatile boolean finishing;

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        Function<Hub, Taking> taking = group.of(queue);
        Thread atExit = new Thread(this::stopAtExit);
        Runtime.getRuntime().addShutdownHook(atExit);
        feed.beforeClosing(this::finishJob);
        try {
            feed.run(terminal, false, () -> terminal.connect("waypost work", Message.EMPTY), hub -> {
                String news = group.newsOf(hub, queue);
                taking.apply(hub).inFlight(1).keepAlive().atMost(feed.count()).consume(this);
                return "working on " + queue + news;
            });
        } finally {
            ended.countDown();
            if (signalled.getCount() > 0) {
                Runtime.getRuntime().removeShutdownHook(atExit);
            }
        }
    }

    /** Waits for the message in hand. */
    private void finishJob() {
        finishing = true;
        busy.lock();
        try {
            running = null;
        } finally {
            busy.unlock();
        }
    }

    /** A command that outlived this process would do the job beside whoever is given it next. */
    private void stopAtExit() {
        finishing = true;
        signalled.countDown();
        stopCommand();
        feed.end(ErrorCode.CLOSED.because("Stopped."));
        try {
            ended.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void stopCommand() {
        Optional.ofNullable(running).ifPresent(process -> {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
        });
    }

    @Override
    public void onJob(Job job) throws InterruptedException {
        busy.lock();
        try {
            if (finishing) {
                job.putBack();
            } else {
                work(job);
            }
        } catch (IOException e) {
            finishing = true;
            job.putBack();
            feed.end(ErrorCode.INVALID.because(WaypostException.describe(e) + ". No message was used up."));
        } finally {
            busy.unlock();
        }
    }

    private void work(Job job) throws IOException, InterruptedException {
        Process process = builderFor(job).start();
        running = process;
        if (signalled.getCount() == 0) {
            stopCommand();
        }
        boolean read = feed(process, job.message());
        int exit = process.waitFor();
        if (exit == 0) {
            job.ack();
        } else if (signalled.await(exit > KILLED ? SIGNAL_MILLIS : 0, TimeUnit.MILLISECONDS)) {
            job.putBack();
        } else {
            job.release("The command exited with %d.".formatted(exit));
            feed.remark("The command exited with %d on attempt %d%s."
                    .formatted(exit, job.attempt(), read ? "" : ", before it had read the body"));
        }
        feed.put(0, printer -> {});
    }

    private ProcessBuilder builderFor(Job job) {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        Map<String, String> variables = builder.environment();
        String attributes = MessageJson.valueToText(job.message().attributes());
        variables.put("WAYPOST_QUEUE", queue);
        variables.put("WAYPOST_ATTEMPT", Integer.toString(job.attempt()));
        variables.put("WAYPOST_SENDER", Printable.escape(job.sender().user()));
        variables.compute(
                "WAYPOST_ATTRIBUTES",
                (name, old) -> Utf8.encode(attributes).length <= LONGEST_VARIABLE ? attributes : null);
        return builder;
    }

    /** Returns whether it took the whole body, which it need not. */
    private static boolean feed(Process process, Message message) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(message.body());
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void onGap(Gap gap) {
        JobPrinter.report(gap, feed);
    }
}
