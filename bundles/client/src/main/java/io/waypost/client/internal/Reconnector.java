package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.transport.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a link among a client's addresses, at first and after each loss. Any thread may call it. */
final class Reconnector {

    private static final Logger LOG = LoggerFactory.getLogger(Reconnector.class);
    private static final Duration FIRST_DELAY = Duration.ofMillis(50);
    private static final Duration LONGEST_DELAY = Duration.ofSeconds(3);

    private final List<Dialer> dialers;
    private final ClientRuntime runtime;
    private final Function<Connection, Link> links;
    private final Duration timeout;
    private final AtomicInteger next = new AtomicInteger();
    private volatile @Nullable String previous;
    private volatile boolean stopped;

    Reconnector(List<Dialer> dialers, ClientRuntime runtime, Function<Connection, Link> links, Duration timeout) {
        this.dialers = dialers;
        this.runtime = runtime;
        this.links = links;
        this.timeout = timeout;
    }

    /** Whether trying again would only repeat the refusal. */
    static boolean isFinal(WaypostException failure) {
        return failure.code() == ErrorCode.LOGIN_FAILED || failure.code() == ErrorCode.DENIED;
    }

    /** Blocks, and keeps trying for that long if the hub is merely not there yet. */
    Link connect(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (int round = 0; ; round++) {
            try {
                return tryEach();
            } catch (WaypostException e) {
                long left = deadline - System.nanoTime();
                if (left <= 0
                        || isFinal(e)
                        || e.code() == ErrorCode.UNVERIFIED
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                LockSupport.parkNanos(Math.min(left, delay(round).toNanos()));
            }
        }
    }

    /** Keeps trying in the background until it has a link or a final refusal. */
    void reconnect(int round, Consumer<Link> found, Consumer<WaypostException> refused) {
        runtime.ticker.after(
                delay(round),
                () -> runtime.pool.execute(() -> {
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

    /** Doubles from nothing up to a cap, and is spread so that a fleet does not come back in step. */
    private static Duration delay(int round) {
        long longest = Math.min(LONGEST_DELAY.toNanos(), FIRST_DELAY.toNanos() * ((1L << Math.min(round, 16)) - 1));
        return Duration.ofNanos(longest - ThreadLocalRandom.current().nextLong(longest / 2 + 1));
    }

    /** Starts after the address last tried. Among several failures, one that may pass is what counts. */
    private Link tryEach() {
        List<WaypostException> failures = new ArrayList<>();
        for (int i = 0; i < dialers.size(); i++) {
            try {
                Link link = dialers.get(Math.floorMod(next.getAndIncrement(), dialers.size()))
                        .dial(new Dialer.Call(runtime, links, timeout, previous));
                previous = link.welcome.join().proof();
                return link;
            } catch (WaypostException e) {
                failures.add(e);
            }
        }
        WaypostException decisive = failures.stream()
                .filter(failure -> !isFinal(failure))
                .findFirst()
                .orElse(failures.get(0));
        throw decisive.code()
                .because(
                        failures.stream().map(WaypostException::getMessage).collect(Collectors.joining(" ")), decisive);
    }

    void stop() {
        stopped = true;
    }
}
