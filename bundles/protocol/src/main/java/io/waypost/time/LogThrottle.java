package io.waypost.time;

import java.time.Duration;

/** Keeps something that can happen in a loop from filling the log. Any thread may call it. */
public final class LogThrottle {

    private final long pauseNanos;
    private long lastLogged;
    private long unlogged;

    /** The first occurrence is logged at once, and then at most one in each pause. */
    public LogThrottle(Duration pause) {
        pauseNanos = pause.toNanos();
        lastLogged = System.nanoTime() - pauseNanos;
    }

    /** Counts an occurrence. Returns how many a log line would stand for now, this one included, or 0 if none is due. */
    public synchronized long count() {
        unlogged++;
        long now = System.nanoTime();
        if (now - lastLogged < pauseNanos) {
            return 0;
        }
        long covered = unlogged;
        lastLogged = now;
        unlogged = 0;
        return covered;
    }
}
