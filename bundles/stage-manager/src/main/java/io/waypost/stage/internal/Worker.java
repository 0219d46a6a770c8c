package io.waypost.stage.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.WaypostException;
import io.waypost.dispatcher.Session;
import io.waypost.text.Printable;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One place in a profile's crew, filled by one process after another. For one thread at a time. */
final class Worker {

    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    /** A process that lasts this long resets the back-off. */
    private static final Duration STEADY = Duration.ofMinutes(1);

    private static final int LINES_IN_A_FAILURE = 20;

    /** Where a worker is in its life. */
    enum State {
        STARTING,
        RUNNING,
        /** It has ended, and is to be started again. */
        WAITING,
        STOPPING,
        ENDED
    }

    final String name;
    final Output output = new Output();

    /** Completes once its first process has identified itself, with true, or has failed to. */
    final CompletableFuture<Boolean> started = new CompletableFuture<>();

    final CompletableFuture<Void> ended = new CompletableFuture<>();

    private final Launcher launcher;
    private final Session requester;
    private Profile profile;
    private State state = State.STARTING;
    private @Nullable Run run;
    private @Nullable Session session;
    private @Nullable Integer exitStatus;
    private String lastEnd = "";
    private boolean timedOut;
    private int restarts;
    private int quickEnds;
    private long restartAt;

    Worker(String name, Profile profile, Session requester, Launcher launcher) {
        this.name = name;
        this.profile = profile;
        this.requester = requester;
        this.launcher = launcher;
    }

    Profile profile() {
        return profile;
    }

    State state() {
        return state;
    }

    /** Whether it counts towards its profile's number. */
    boolean isWanted() {
        return state != State.STOPPING && state != State.ENDED;
    }

    void launch() {
        state = State.STARTING;
        timedOut = false;
        try {
            run = launcher.launch(profile, name, output);
            LOG.info("Started worker {} as process {}, for {}.", name, run.pid(), requester);
        } catch (WaypostException | IllegalArgumentException e) {
            exitStatus = null;
            finish("It could not be started: %s".formatted(WaypostException.describe(e)), true, Duration.ZERO);
        }
    }

    /** Takes a session if it is this worker's, and links it with whoever asked for the worker. */
    void offer(Session opened) {
        if (run == null || !run.credential.opened(opened) || timedOut || !isWanted()) {
            return;
        }
        // A worker may have further clients. The first one stands for it, as long as it lasts.
        if (session == null || !session.isOpen()) {
            session = opened;
        }
        state = State.RUNNING;
        try {
            launcher.sessions().link(requester, opened);
        } catch (WaypostException e) {
            LOG.debug("Worker {} is not linked with its requester. {}", name, e.getMessage());
        }
        started.complete(true);
    }

    void stop(ProcessTree tree) {
        if (run != null) {
            state = State.STOPPING;
            run.stop(tree);
        } else if (state != State.ENDED) {
            state = State.STOPPING;
            finish("It was stopped.", false, Duration.ZERO);
        }
    }

    boolean readOutput() {
        return run != null && run.readOutput();
    }

    void noteFamily(ProcessTree tree) {
        if (run != null) {
            run.noteFamily(tree);
        }
    }

    /** {@code current} is its profile as it is now, which is what a restart goes by. */
    void poll(Optional<Profile> current, ProcessTree tree) {
        Run life = run;
        if (life == null) {
            if (state == State.WAITING && System.nanoTime() - restartAt >= 0) {
                current.ifPresentOrElse(this::restart, () -> stop(tree));
            }
            return;
        }
        int startSeconds = profile.config().startSeconds();
        if (state == State.STARTING && life.age().toSeconds() >= startSeconds) {
            timedOut = true;
            life.stop(tree);
        }
        life.poll(tree).ifPresent(status -> {
            profile = current.orElse(profile);
            exitStatus = status;
            finish(describeEnd(status, startSeconds), status != 0 || state == State.STARTING, life.age());
        });
    }

    private void restart(Profile current) {
        profile = current;
        restarts++;
        launch();
    }

    private String describeEnd(int status, int startSeconds) {
        if (state == State.STOPPING) {
            return "It was stopped.";
        }
        if (timedOut) {
            return "It did not identify itself within %d s (startSeconds), and was stopped.".formatted(startSeconds);
        }
        return "It exited with status %d%s."
                .formatted(status, state == State.STARTING ? " before it identified itself" : "");
    }

    /** One that has never identified itself is reported to its requester, and not tried again. */
    private void finish(String reason, boolean failure, Duration age) {
        run = null;
        lastEnd = reason;
        if (state != State.STOPPING && started.isDone() && profile.restartsAfter(failure)) {
            quickEnds = age.compareTo(STEADY) < 0 ? quickEnds + 1 : 1;
            Duration pause = Collections.min(
                    List.of(LONGEST_PAUSE, FIRST_PAUSE.multipliedBy(1L << Math.min(quickEnds - 1, 16))));
            restartAt = System.nanoTime() + pause.toNanos();
            state = State.WAITING;
            LOG.warn("Worker {} starts again in {} ms. {}", name, pause.toMillis(), Printable.escape(reason));
        } else {
            state = State.ENDED;
            LOG.info("Worker {} has ended. {}", name, Printable.escape(reason));
            started.complete(false);
            ended.complete(null);
        }
    }

    Map<String, @Nullable Object> describe() {
        Map<String, @Nullable Object> row = new HashMap<>();
        row.put("worker", name);
        row.put("profile", profile.name());
        row.put("state", state.name().toLowerCase(Locale.ROOT));
        row.put("pid", run == null ? null : run.pid());
        row.put("address", session == null || !session.isOpen() ? null : session.address());
        row.put("restarts", restarts);
        row.put("exitStatus", exitStatus);
        row.put("lastEnd", lastEnd);
        return row;
    }

    /** With the identity that it logged in with. */
    Map<String, @Nullable Object> describeStart() {
        Map<String, @Nullable Object> row = describe();
        row.putAll(requireNonNull(session).seenBy(requester).toGroup());
        return row;
    }

    Map<String, @Nullable Object> describeFailure() {
        Map<String, @Nullable Object> row = describe();
        row.put("output", output.after(output.count() - LINES_IN_A_FAILURE));
        return row;
    }
}
