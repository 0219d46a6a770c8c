package io.waypost.overlay.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.hubs.OtherHubs;
import io.waypost.overlay.internal.mesh.Mesh;
import io.waypost.overlay.internal.mesh.Neighbour;
import io.waypost.text.Printable;
import io.waypost.time.BackOff;
import io.waypost.time.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one link up, on a thread of its own, until it is stopped or the other hub's operator removes the link. */
final class Dialler {

    private static final Logger LOG = LoggerFactory.getLogger(Dialler.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

    /** After a mistake that only an operator can mend. */
    private static final Duration LONGEST_PAUSE_IF_REFUSED = Duration.ofSeconds(15);

    private static final Duration GREETING = Duration.ofSeconds(15);
    private static final Duration STEADY = Duration.ofSeconds(5);

    final LinkSpec spec;

    /** Completes with why the first attempt has failed, if it has. */
    final CompletableFuture<Optional<WaypostException>> firstAttempt = new CompletableFuture<>();

    private final OtherHubs hubs;
    private final Supplier<Mesh> mesh;
    private final Consumer<Dialler> onRemoved;
    private final Thread thread;
    private volatile @Nullable Neighbour neighbour;
    private volatile String problem = "";
    private volatile boolean stopped;

    Dialler(LinkSpec spec, OtherHubs hubs, Supplier<Mesh> mesh, Consumer<Dialler> onRemoved) {
        this.spec = spec;
        this.hubs = hubs;
        this.mesh = mesh;
        this.onRemoved = onRemoved;
        this.thread = Threads.named("link").newThread(this::run);
    }

    Dialler start() {
        thread.start();
        return this;
    }

    /** Whether trying again would only repeat it. */
    static boolean isMistake(WaypostException failure) {
        return switch (failure.code()) {
            case LOGIN_FAILED, DENIED, UNVERIFIED, CONFIGURATION, INVALID, AMBIGUOUS -> true;
            default -> false;
        };
    }

    private void run() {
        try {
            for (int round = 0; !stopped; round++) {
                long since = System.nanoTime();
                WaypostException failure = keepUp();
                Neighbour last = neighbour;
                if (last != null && last.wasRemoved()) {
                    onRemoved.accept(this);
                    return;
                }
                round = last != null && System.nanoTime() - since > STEADY.toNanos() ? 0 : round;
                neighbour = null;
                if (!failure.getMessage().equals(problem) && !stopped) {
                    LOG.warn("The link to {} is down. {}", spec, Printable.escape(failure.getMessage()));
                }
                problem = failure.getMessage();
                firstAttempt.complete(Optional.of(failure));
                // A hub that has restarted clashes with its old self for a moment.
                boolean refused = isMistake(failure) && failure.code() != ErrorCode.AMBIGUOUS;
                TimeUnit.NANOSECONDS.sleep(
                        BackOff.pause(FIRST_PAUSE, refused ? LONGEST_PAUSE_IF_REFUSED : LONGEST_PAUSE, round)
                                .toNanos());
            }
        } catch (InterruptedException e) {
            LOG.debug("The link to {} is no longer dialled.", spec, e);
        } finally {
            Optional.ofNullable(neighbour)
                    .ifPresent(last ->
                            last.link.disconnect(ErrorCode.CLOSED.because("The link has been changed or stopped.")));
            firstAttempt.complete(Optional.of(ErrorCode.CLOSED.because("The link has been changed or stopped.")));
        }
    }

    /** Dials, and returns why that has failed or the link has ended. */
    private WaypostException keepUp() throws InterruptedException {
        try {
            Mesh current = mesh.get();
            hubs.dial(spec.hub(), spec.address(), spec.login(), spec.trust(), spec.role(), link -> {
                Neighbour made = current.dialled(link, spec.cost());
                neighbour = made;
                return made;
            });
            Neighbour up = requireNonNull(neighbour);
            current.greet(up);
            up.greeted.get(GREETING.toSeconds(), TimeUnit.SECONDS);
            problem = "";
            firstAttempt.complete(Optional.empty());
            return up.ended.get();
        } catch (TimeoutException e) {
            WaypostException silence = ErrorCode.TIMEOUT.because("The other hub's overlay did not answer.", e);
            requireNonNull(neighbour).link.disconnect(silence);
            return silence;
        } catch (ExecutionException | RuntimeException e) {
            return WaypostException.from(e, ErrorCode.FAILED);
        }
    }

    boolean isUp() {
        Neighbour current = neighbour;
        return current != null && current.greeted.isDone() && !current.ended.isDone();
    }

    Optional<String> problem() {
        return isUp() || problem.isEmpty()
                ? Optional.empty()
                : Optional.of("The link to %s is down. %s".formatted(spec, problem));
    }

    /** A row of {@code hub-links}, for while it is not up. */
    Map<String, Object> describe() {
        return Map.of(
                "hub",
                spec.hub(),
                "direction",
                "out",
                "address",
                spec.address().toString(),
                "cost",
                spec.cost(),
                "state",
                "down",
                "user",
                Principal.hub(spec.hub(), Set.of()).user(),
                "bytesSent",
                0,
                "bytesReceived",
                0,
                "problem",
                problem);
    }

    void stop() {
        stopped = true;
        thread.interrupt();
    }

    /** For after {@link #stop}. It gives up on a host that takes long to be looked up or to answer. */
    void awaitEnd() {
        try {
            thread.join(FIRST_PAUSE.multipliedBy(4).toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
