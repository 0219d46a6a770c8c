package io.waypost.cli;

import io.waypost.ErrorCode;
import java.time.Duration;

/** Says about once a second how far a long job has come. For one thread. */
public final class Progress {

    private static final long PAUSE_NANOS = Duration.ofSeconds(1).toNanos();

    private final Terminal terminal;
    private final String sentence;
    private long lastShown = System.nanoTime();

    /** The sentence has a {@code %d} for the count. */
    public Progress(Terminal terminal, String sentence) {
        this.terminal = terminal;
        this.sentence = sentence;
    }

    /** Also where the job ends if it has been interrupted. */
    public void show(long count) {
        if (Thread.currentThread().isInterrupted()) {
            throw ErrorCode.CLOSED.because("Interrupted.");
        }
        if (System.nanoTime() - lastShown >= PAUSE_NANOS) {
            lastShown = System.nanoTime();
            terminal.note(sentence.formatted(count));
        }
    }
}
