package io.waypost.stage.internal;

import io.waypost.dispatcher.access.Credential;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.OptionalInt;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One life of a worker: its process, whatever that has started, and its credential. It has no thread, which a stray child
 * that held its output open would keep from ending. For one thread at a time.
 */
final class Run {

    private static final Logger LOG = LoggerFactory.getLogger(Run.class);

    final Credential credential;

    private final Process process;
    private final Output output;
    private final Duration stopPatience;
    private final long started = System.nanoTime();
    private final Set<ProcessHandle> family = new HashSet<>();
    private long stopAsked;
    private boolean stopping;

    Run(Process process, Credential credential, Output output, Duration stopPatience) {
        this.process = process;
        this.credential = credential;
        this.output = output;
        this.stopPatience = stopPatience;
    }

    long pid() {
        return process.pid();
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - started);
    }

    /** Children cannot be found once their parent has died, so they are noted while it lives. */
    void noteFamily(ProcessTree tree) {
        family.removeIf(member -> !member.isAlive());
        if (process.isAlive()) {
            family.addAll(tree.descendantsOf(pid()));
        }
    }

    /** Returns whether there was any. */
    boolean readOutput() {
        try {
            InputStream in = process.getInputStream();
            byte[] bytes = in.readNBytes(in.available());
            output.add(bytes, credential.password());
            return bytes.length > 0;
        } catch (IOException e) {
            LOG.debug("Cannot read the output of process {}.", pid(), e);
            return false;
        }
    }

    /** Asks them all to end. Through the handle, since {@link Process#destroy} would drop the last output. */
    void stop(ProcessTree tree) {
        if (!stopping) {
            stopping = true;
            stopAsked = System.nanoTime();
            noteFamily(tree);
            process.toHandle().destroy();
            family.forEach(ProcessHandle::destroy);
        }
    }

    /** Returns the exit status once the process and its children have ended, and makes them if they take too long. */
    OptionalInt poll(ProcessTree tree) {
        if (!process.isAlive()) {
            credential.close();
            stop(tree);
        }
        boolean late = stopping && System.nanoTime() - stopAsked > stopPatience.toNanos();
        if (late) {
            noteFamily(tree);
            process.toHandle().destroyForcibly();
        }
        // A child that has ended but that nobody has reaped counts as alive, and has no command.
        if (process.isAlive()
                || (!late
                        && family.stream()
                                .anyMatch(member -> member.info().command().isPresent()))) {
            return OptionalInt.empty();
        }
        credential.close();
        family.forEach(ProcessHandle::destroyForcibly);
        readOutput();
        output.finish(credential.password());
        process.destroy();
        return OptionalInt.of(process.exitValue());
    }
}
