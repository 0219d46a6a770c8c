package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.hello.Announcement;
import io.waypost.hello.HelloGroup;
import io.waypost.transport.Connection;
import io.waypost.wire.Welcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a link among a client's addresses, at first and after each loss. Any thread may call it. */
final class Reconnector {

    private static final Logger LOG = LoggerFactory.getLogger(Reconnector.class);
    /** Anyone can announce, so announcements make a client dial no more often than this. */
    private static final long PROMPT_PAUSE_NANOS = Duration.ofMillis(500).toNanos();

    private final List<Dialer> dialers;
    private final ClientRuntime runtime;
    private final Function<Connection, Link> links;
    private final Tuning tuning;
    private final AtomicInteger next = new AtomicInteger();
    private final Consumer<Announcement> ear = this::heard;

    /** Ends the pause that follows the round under way. */
    private volatile CompletableFuture<Void> wakeUp = new CompletableFuture<>();

    private volatile @Nullable Welcome previous;
    private volatile long lastPrompt = System.nanoTime() - PROMPT_PAUSE_NANOS;
    private volatile boolean stopped;

    Reconnector(List<Dialer> dialers, ClientRuntime runtime, Function<Connection, Link> links, Tuning tuning) {
        this.dialers = dialers;
        this.runtime = runtime;
        this.links = links;
        this.tuning = tuning;
    }

    /** Whether trying again would only repeat the refusal. */
    static boolean isFinal(WaypostException failure) {
        return failure.code() == ErrorCode.LOGIN_FAILED || failure.code() == ErrorCode.DENIED;
    }

    /** Blocks, and keeps trying for that long if the hub is merely not there yet. */
    Link connect(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        listen(!patience.isZero());
        for (int round = 0; ; round++) {
            try {
                return tryEach();
            } catch (WaypostException e) {
                Duration left = Duration.ofNanos(deadline - System.nanoTime());
                if (left.isNegative()
                        || isFinal(e)
                        || e.code() == ErrorCode.UNVERIFIED
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                Pending.await(
                        pause(Collections.min(List.of(left, tuning.redial().pause(round)))));
            }
        }
    }

    /** Keeps trying in the background until it has a link or a final refusal. */
    @SuppressWarnings("FutureReturnValueIgnored") // A pause cannot fail, and the round handles both outcomes.
    void reconnect(int round, Consumer<Link> found, Consumer<WaypostException> refused) {
        listen(true);
        pause(tuning.redial().pause(round))
                .thenRun(() -> runtime.redials(dialers.getFirst().target()).execute(() -> {
                    try {
                        if (!stopped) {
                            found.accept(tryEach());
                        }
                    } catch (WaypostException e) {
                        LOG.debug("Could not reconnect. {}", e.getMessage());
                        if (isFinal(e)) {
                            refused.accept(e);
                        } else {
                            reconnect(round + 1, found, refused);
                        }
                    }
                }));
    }

    private CompletableFuture<Void> pause(Duration longest) {
        CompletableFuture<Void> end = wakeUp;
        runtime.ticker.after(longest, () -> end.complete(null));
        return end;
    }

    private synchronized void listen(boolean wanted) {
        HelloGroup group = tuning.redial().hello();
        if (group != null && wanted && !stopped) {
            runtime.hello.add(group, ear);
        } else if (group != null) {
            runtime.hello.remove(group, ear);
        }
    }

    /** It only ever leads to dialling the addresses that the client already has. */
    private void heard(Announcement announcement) {
        Welcome last = previous;
        boolean ours = (last != null && last.hub().equals(announcement.name()))
                || announcement.listeners().stream()
                        .anyMatch(listener -> dialers.stream().anyMatch(dialer -> dialer.mayReach(listener)));
        if (ours && System.nanoTime() - lastPrompt >= PROMPT_PAUSE_NANOS) {
            lastPrompt = System.nanoTime();
            wakeUp.complete(null);
        }
    }

    /** Starts after the address last tried. Among several failures, one that may pass is what counts. */
    private Link tryEach() {
        wakeUp = new CompletableFuture<>();
        Welcome last = previous;
        List<WaypostException> failures = new ArrayList<>();
        for (int i = 0; i < dialers.size(); i++) {
            try {
                Link link = dialers.get(Math.floorMod(next.getAndIncrement(), dialers.size()))
                        .dial(new Dialer.Call(runtime, links, tuning.timeout(), last == null ? null : last.proof()));
                previous = link.welcome.join();
                listen(false);
                return link;
            } catch (WaypostException e) {
                failures.add(e);
            }
        }
        WaypostException decisive = failures.stream()
                .filter(failure -> !isFinal(failure))
                .findFirst()
                .orElse(failures.getFirst());
        throw decisive.code()
                .because(
                        failures.stream().map(WaypostException::getMessage).collect(Collectors.joining(" ")), decisive);
    }

    /** Has the next round start with the address that the last link had. */
    void stay() {
        next.decrementAndGet();
    }

    void stop() {
        stopped = true;
        listen(false);
    }
}
