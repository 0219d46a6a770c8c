package io.waypost.time;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Names Waypost's threads, and keeps its timers alive. */
public final class Threads {

    private Threads() {}

    /**
     * Makes daemon threads called {@code waypost-<job>-<number>}. They inherit nothing from the code that happens to
     * start them, whose bundle they would otherwise keep in memory.
     */
    @SuppressWarnings("removal") // Before Java 24 a thread keeps the protection domains on its maker's stack.
    public static ThreadFactory named(String job) {
        AtomicInteger count = new AtomicInteger();
        return task -> AccessController.doPrivileged((PrivilegedAction<Thread>) () -> {
            Thread thread = new Thread(null, task, "waypost-" + job + "-" + count.incrementAndGet(), 0, false);
            thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
            thread.setDaemon(true);
            return thread;
        });
    }

    /** A pool that grows as needed. Once it is shut down it drops tasks, whose owners have gone by then. */
    public static ExecutorService growing(String job) {
        return new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                30,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                named(job),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    /** A pool of at most that many threads, which end when idle. Its callers bound what they queue. */
    public static ExecutorService bounded(String job, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                30,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                named(job),
                new ThreadPoolExecutor.DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Stops a pool and waits briefly, so that no thread outlives its bundle. */
    public static void stop(ExecutorService pool) {
        pool.shutdownNow();
        try {
            pool.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
