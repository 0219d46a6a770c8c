package io.waypost.client.internal;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one client's listeners and completes its futures. Quick ones share a couple of threads, however many they are;
 * one that turns out to block gets the others another thread within milliseconds. Any thread may call it.
 */
final class Callbacks implements Executor {

    private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);
    private static final int EAGER_THREADS = 2;
    private static final int MOST_THREADS = 1024;
    private static final Duration PATIENCE = Duration.ofMillis(5);

    /** Fewer tasks than this started within the patience means that the threads are stuck, and not just busy. */
    private static final int LEAST_PROGRESS = 5;

    private final ClientRuntime runtime;
    private final Deque<Runnable> ready = new ArrayDeque<>();
    private int threads;
    private int apart;
    private int holds;
    private int started;
    private boolean watching;

    Callbacks(ClientRuntime runtime) {
        this.runtime = runtime;
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            ready.add(task);
            if (holds > 0 || !claimThread()) {
                return;
            }
        }
        runtime.pool.execute(this::work);
    }

    private boolean claimThread() {
        if (threads >= EAGER_THREADS) {
            watch();
            return false;
        }
        threads++;
        return true;
    }

    /** Starts no thread until {@link #release}, so that all the answers in one read share a wake-up. */
    synchronized void hold() {
        holds++;
    }

    void release() {
        synchronized (this) {
            holds--;
            if (ready.size() > 1) {
                watch();
            }
            if (ready.isEmpty() || !claimThread()) {
                return;
            }
        }
        runtime.pool.execute(this::work);
    }

    /** Gives a task that is known to be slow a thread of its own. */
    void executeApart(Runnable task) {
        if (!changeApart(1)) {
            execute(task);
            return;
        }
        runtime.pool.execute(() -> {
            task.run();
            changeApart(-1);
        });
    }

    private synchronized boolean changeApart(int change) {
        boolean allowed = apart + change <= MOST_THREADS;
        apart += allowed ? change : 0;
        return allowed;
    }

    private void watch() {
        if (!watching) {
            watching = true;
            started = 0;
            runtime.ticker.after(PATIENCE, this::check);
        }
    }

    private synchronized void check() {
        watching = false;
        if (ready.isEmpty()) {
            return;
        }
        if (started < LEAST_PROGRESS && threads < MOST_THREADS) {
            threads++;
            runtime.pool.execute(this::work);
        }
        watch();
    }

    private void work() {
        for (Runnable task = next(); task != null; task = next()) {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                LOG.error("A callback failed.", e);
            }
        }
    }

    private synchronized @Nullable Runnable next() {
        Runnable task = ready.poll();
        started++;
        threads -= task == null ? 1 : 0;
        return task;
    }
}
