package io.waypost.auth.internal;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.access.Principal;
import io.waypost.time.Threads;
import io.waypost.time.Ticker;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/**
 * Shares out the slow password checks. Each user at each address has a line of its own, served one check at a time and
 * rested after a failure, and the lines with the fewest recent failures go first. So guessing is slow, and delays only
 * the guesser. Any thread may call it.
 */
final class LoginQueue implements AutoCloseable {

    static final Duration PENALTY = Duration.ofSeconds(1);

    private static final int LONGEST_LINE = 8;
    private static final int MOST_LINES = 2048;
    private static final int SUSPICIOUS = 3;

    /** A user at an address. */
    record Origin(InetAddress address, String user) {}

    private record Check(Supplier<Optional<Principal>> work, CompletableFuture<Optional<Principal>> result) {}

    private static final class Line {

        /** By the digest of their password, so that the same one is checked once. */
        final Map<String, Check> checks = new LinkedHashMap<>();

        boolean busy;
    }

    private final int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    private final ExecutorService workers = Threads.bounded("login", threads);
    private final Ticker ticker;
    private final Map<Origin, Line> lines = new LinkedHashMap<>();

    /** By origin and by address. */
    private final Map<Object, Integer> failures = new HashMap<>();

    private int working;

    LoginQueue(Ticker ticker) {
        this.ticker = ticker;
        ticker.every(Duration.ofSeconds(20), this::forgive);
    }

    private synchronized void forgive() {
        failures.replaceAll((who, count) -> count / 2);
        failures.values().removeIf(count -> count == 0);
    }

    /** Whether several different passwords have lately come from there. */
    synchronized boolean isSuspect(Origin origin) {
        Line line = lines.get(origin);
        return failures.getOrDefault(origin, 0) + (line == null ? 0 : line.checks.size()) >= SUSPICIOUS;
    }

    synchronized CompletableFuture<Optional<Principal>> submit(
            Origin origin, String digest, Supplier<Optional<Principal>> work) {
        if (!lines.containsKey(origin) && !hasRoomFor(origin.address)) {
            return CompletableFuture.failedFuture(
                    ErrorCode.UNAVAILABLE.because("Too many passwords are waiting to be checked. Try again later."));
        }
        Line line = lines.computeIfAbsent(origin, none -> new Line());
        if (line.checks.size() >= LONGEST_LINE && !line.checks.containsKey(digest)) {
            return CompletableFuture.failedFuture(ErrorCode.UNAVAILABLE.because(
                    "Too many wrong passwords have come from this address for this user. Try again later."));
        }
        Check check = line.checks.computeIfAbsent(digest, none -> new Check(work, new CompletableFuture<>()));
        serve();
        return check.result;
    }

    private boolean hasRoomFor(InetAddress address) {
        return lines.size() < MOST_LINES
                && lines.keySet().stream()
                                .filter(origin -> origin.address.equals(address))
                                .count()
                        < MOST_LINES / 2;
    }

    private synchronized void serve() {
        while (working < threads) {
            Optional<Map.Entry<Origin, Line>> next = lines.entrySet().stream()
                    .filter(entry -> !entry.getValue().busy)
                    .min(Comparator.comparingInt(entry -> failures.getOrDefault(entry.getKey(), 0)
                            + failures.getOrDefault(entry.getKey().address, 0)));
            if (next.isEmpty()) {
                return;
            }
            Origin origin = next.get().getKey();
            Line line = next.get().getValue();
            Check check = line.checks.values().iterator().next();
            line.busy = true;
            working++;
            workers.execute(() -> run(origin, line, check));
        }
    }

    private void run(Origin origin, Line line, Check check) {
        try {
            Optional<Principal> principal = check.work.get();
            finish(origin, line, check, principal.isEmpty());
            check.result.complete(principal);
        } catch (RuntimeException | Error e) {
            finish(origin, line, check, true);
            check.result.completeExceptionally(e);
        }
    }

    private synchronized void finish(Origin origin, Line line, Check check, boolean failed) {
        working--;
        line.checks.values().remove(check);
        if (failed) {
            failures.merge(origin, 1, Integer::sum);
            failures.merge(origin.address, 1, Integer::sum);
            ticker.after(PENALTY, () -> reopen(origin, line));
            serve();
        } else {
            reopen(origin, line);
        }
    }

    private synchronized void reopen(Origin origin, Line line) {
        line.busy = false;
        lines.remove(origin);
        if (!line.checks.isEmpty()) {
            lines.put(origin, line);
        }
        serve();
    }

    @Override
    public void close() {
        Threads.stop(workers);
    }
}
