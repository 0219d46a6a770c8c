package io.waypost.time;

import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * One thread that runs a task ten times a second. Time-outs count its ticks and not a clock, so a process that was
 * paused, or whose clock jumped, does not wake up to find that all its peers are late.
 */
public final class Ticker implements AutoCloseable {

    public static final Duration TICK = Duration.ofMillis(100);
    public static final int TICKS_A_SECOND = 10;

    private final ScheduledExecutorService timer;
    private final Consumer<Throwable> failures;

    public Ticker(String job, Consumer<Throwable> failures) {
        this.timer = new ScheduledThreadPoolExecutor(1, Threads.named(job), new ThreadPoolExecutor.DiscardPolicy());
        this.failures = failures;
    }

    public static int ticks(Duration duration) {
        return (int) Math.min(Integer.MAX_VALUE, Math.max(1, duration.dividedBy(TICK)));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    public void every(Duration period, Runnable task) {
        timer.scheduleWithFixedDelay(() -> run(task), period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    public void after(Duration delay, Runnable task) {
        timer.schedule(() -> run(task), delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void run(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            failures.accept(e);
        }
    }

    @Override
    public void close() {
        Threads.stop(timer);
    }
}
