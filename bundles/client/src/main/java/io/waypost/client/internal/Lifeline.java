package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Observer;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import io.waypost.wire.Frames;
import io.waypost.wire.Welcome;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's succession of links: it connects, accounts for each loss, reconnects and closes. Any thread may call it. */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback on a future handles both outcomes.
final class Lifeline {

    private static final Logger LOG = LoggerFactory.getLogger(Lifeline.class);

    /** A link that lasts this long resets the back-off. */
    private static final Duration STEADY = Duration.ofSeconds(5);

    /** Completes once the client has stopped for good. */
    final CompletableFuture<Void> end = new CompletableFuture<>();

    private final ClientRuntime runtime;
    private final Tuning tuning;
    private final Observers observers;
    private final SendFailures failures;
    private final SendQueue requests;
    private final Backlog backlog;
    private final Calls calls;
    private final Standings standings;
    private final ClientPeers peers;
    private final ClientQueues queues;
    private final Reconnector reconnector;
    private final Idleness idleness;
    private final AtomicBoolean closing = new AtomicBoolean();
    private volatile @Nullable Link link;
    private volatile boolean stopped;

    /** Whether it has no link because it has needed none. */
    private volatile boolean parked;

    private volatile String farewell = "";
    private int ticks;
    private int shortLinks;

    Lifeline(
            ClientRuntime runtime,
            List<Dialer> dialers,
            Tuning tuning,
            Receivers receivers,
            Backlog backlog,
            Observers observers) {
        this.runtime = runtime;
        this.tuning = tuning;
        this.backlog = backlog;
        this.observers = observers;
        failures = receivers.failures();
        standings = receivers.standings();
        peers = receivers.peers();
        queues = receivers.queues();
        requests = queues.requests;
        calls = queues.calls;
        reconnector =
                new Reconnector(dialers, runtime, connection -> new Link(connection, requests, receivers), tuning);
        idleness = new Idleness(requests, standings, peers, calls);
    }

    void connect(Duration patience) {
        try {
            adopt(reconnector.connect(patience));
        } catch (RuntimeException e) {
            stop(ClientHub.closedFailure(), true);
            throw e;
        }
    }

    void connectLater() {
        reconnector.reconnect(0, this::adopt, refusal -> stop(refusal, false));
    }

    Optional<Link> link() {
        return Optional.ofNullable(link);
    }

    private synchronized void adopt(Link next) {
        if (stopped) {
            next.abort(ClientHub.closedFailure());
            return;
        }
        Welcome welcome = next.welcome.join();
        long since = System.nanoTime();
        calls.adopt(welcome);
        link = next;
        parked = false;
        queues.settlements.use(next.connection);
        standings.connected(welcome.previousEnd());
        backlog.use(next);
        requests.use(next.connection);
        next.ended.thenAccept(cause -> lose(next, cause, System.nanoTime() - since > STEADY.toNanos()));
    }

    private synchronized void lose(Link old, WaypostException cause, boolean wasSteady) {
        if (stopped || !old.equals(link)) {
            return;
        }
        requests.use(null);
        release(cause);
        if (Reconnector.isFinal(cause)) {
            settle(old, cause, false);
            stop(cause, false);
            return;
        }
        LOG.warn("Lost the hub, and reconnecting. {}", cause.getMessage());
        observers.tell(observer -> observer.disconnected(cause));
        settle(
                old,
                ErrorCode.DISCONNECTED.because(
                        "The connection was lost before the hub answered. " + cause.getMessage(), cause),
                // A frame that the hub cannot take would end each connection in turn.
                cause.code() != ErrorCode.PROTOCOL && cause.code() != ErrorCode.LIMIT);
        shortLinks = wasSteady ? 0 : shortLinks + 1;
        reconnector.reconnect(
                shortLinks,
                next -> {
                    adopt(next);
                    LOG.info("Reconnected to the hub.");
                    observers.tell(Observer::reconnected);
                },
                refusal -> stop(refusal, false));
    }

    private void release(WaypostException cause) {
        link = null;
        backlog.use(null);
        queues.settlements.use(null);
        standings.disconnected(cause);
        peers.disconnected(cause);
    }

    /** Accounts for everything that a link had taken on. */
    private void settle(Link old, WaypostException cause, boolean putAgain) {
        List<Pending> unanswered = old.outgoing.end();
        Predicate<Pending> again = pending -> putAgain && pending.put != null;
        requests.putAgain(unanswered.stream().filter(again).toList());
        if (old.outgoing.isInDoubt()) {
            failures.failed(cause.code()
                    .because("The last messages may not have reached the hub. " + cause.getMessage(), cause));
        }
        unanswered.stream().filter(again.negate()).forEach(pending -> pending.answer.completeExceptionally(cause));
    }

    void tick() {
        requests.tick();
        backlog.tick();
        queues.tick();
        Link current = link;
        if (current != null) {
            current.tick(backlog.progress());
            if (++ticks % Ticker.TICKS_A_SECOND == 0) {
                standings.restore();
            }
            if (current.onDemand) {
                parkIfIdle(current);
            }
        }
    }

    private synchronized void parkIfIdle(Link current) {
        if (current.equals(link) && idleness.parks(current, () -> runtime.pool.execute(this::connectLater))) {
            WaypostException reason =
                    ErrorCode.CLOSED.because("It has nothing to do just now, and its transport is tcp.");
            parked = true;
            reconnector.stay();
            release(reason);
            leave(current, reason);
        }
    }

    private void leave(Link last, WaypostException reason) {
        last.leave(reason);
        runtime.ticker.after(Duration.ofSeconds(1), last.connection::close);
    }

    /** Puts are sent again after a lost connection, and so then is this. */
    CompletableFuture<Object> ping() {
        return requests.request(Frames.PING, new ByteWriter(0), false)
                .answer
                .exceptionallyCompose(failure ->
                        WaypostException.from(failure, ErrorCode.FAILED).code() == ErrorCode.DISCONNECTED
                                        && queues.puts.areUnanswered()
                                ? ping()
                                : CompletableFuture.failedFuture(failure));
    }

    void close(String explanation) {
        farewell = Printable.shorten(explanation);
        if (closing.getAndSet(true)) {
            return;
        }
        queues.close();
        // Listeners go first, since a full one could be what keeps the hub from taking the rest.
        standings.close(null);
        Link last = link;
        boolean interrupted = Thread.interrupted();
        try {
            if (last != null
                    ? !requests.isEmpty() || last.outgoing.isBusy()
                    : (requests.holdsPublications() || queues.puts.areUnanswered() || (parked && !requests.isEmpty()))
                            && !requests.hasGivenUp()) {
                ping().get(tuning.timeout().toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (ExecutionException | TimeoutException | WaypostException e) {
            LOG.debug("The last flush failed; what it leaves unsent is reported below.", e);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        stop(ClientHub.closedFailure(), true);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        failures.throwUnreported();
    }

    private synchronized void stop(WaypostException reason, boolean chosen) {
        if (stopped) {
            return;
        }
        stopped = true;
        reconnector.stop();
        // First, so that whoever hears of the end can no longer publish into a queue that is about to be dropped.
        boolean dropped = requests.close(reason);
        standings.close(chosen ? null : reason);
        WaypostException loss =
                chosen ? ErrorCode.TIMEOUT.because("The client was closed before the hub had answered.") : reason;
        if (dropped) {
            failures.failed(loss.code().because("Some messages were never sent. " + loss.getMessage()));
        }
        Link last = link;
        link = null;
        if (last != null) {
            settle(last, loss, false);
            leave(last, chosen ? ErrorCode.CLOSED.because(farewell) : reason);
        }
        if (!chosen) {
            LOG.error("The hub has turned this client away for good. {}", reason.getMessage());
        }
        observers.tell(observer -> observer.closed(reason));
        end.complete(null);
        (last == null ? CompletableFuture.completedFuture(reason) : last.ended).thenRun(() -> runtime.release(this));
    }
}
