package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Action;
import io.waypost.client.Hub;
import io.waypost.client.LetterListener;
import io.waypost.client.Listener;
import io.waypost.client.Listening;
import io.waypost.client.Mailbox;
import io.waypost.client.Observer;
import io.waypost.client.Peer;
import io.waypost.client.Peers;
import io.waypost.client.SequenceListener;
import io.waypost.client.SubscribeOption;
import io.waypost.client.Subscription;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import io.waypost.time.Ticker;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import io.waypost.wire.Welcome;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The client: one send queue and one set of subscriptions, over a succession of links. */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback on a future handles both outcomes.
public final class ClientHub implements Hub {

    private static final Logger LOG = LoggerFactory.getLogger(ClientHub.class);

    /** A link that lasts this long resets the back-off. */
    private static final Duration STEADY = Duration.ofSeconds(5);

    /** Completes once the client has stopped for good. */
    final CompletableFuture<Void> end = new CompletableFuture<>();

    private final ClientRuntime runtime = ClientRuntime.acquire();
    private final Callbacks callbacks = new Callbacks(runtime);
    private final Observers observers = new Observers(callbacks);
    private final SendFailures failures = new SendFailures(observers);
    private final Tuning tuning;
    private final SendQueue requests;
    private final Backlog backlog;
    private final Calls calls;
    private final Standings standings;
    private final Subscriptions subscriptions;
    private final ClientPeers peers;
    private final ClientQueues queues;
    private final Reconnector reconnector;
    private final AtomicBoolean closing = new AtomicBoolean();
    private volatile @Nullable Link link;
    private volatile boolean stopped;
    private volatile String farewell = "";
    private int ticks;
    private int shortLinks;

    private ClientHub(List<Dialer> dialers, Tuning tuning) {
        this.tuning = tuning;
        requests = new SendQueue(tuning);
        backlog = new Backlog(tuning);
        calls = new Calls(requests, callbacks);
        standings = new Standings(backlog, callbacks);
        subscriptions = new Subscriptions(requests, calls, standings, this::address);
        peers = new ClientPeers(standings, calls, observers);
        queues = new ClientQueues(requests, calls, standings, tuning);
        Receivers receivers = new Receivers(standings, subscriptions, peers, queues, failures, callbacks);
        reconnector =
                new Reconnector(dialers, runtime, connection -> new Link(connection, requests, receivers), tuning);
        runtime.add(this);
    }

    public static ClientHub connect(List<Dialer> dialers, Tuning tuning, Duration patience) {
        ClientHub hub = new ClientHub(dialers, tuning);
        try {
            hub.adopt(hub.reconnector.connect(patience));
            return hub;
        } catch (RuntimeException e) {
            hub.stop(closedFailure(), true);
            throw e;
        }
    }

    /** Returns at once, and connects as it would after a loss. */
    static ClientHub connectLater(Dialer dialer, Tuning tuning) {
        ClientHub hub = new ClientHub(List.of(dialer), tuning);
        hub.reconnector.reconnect(0, hub::adopt, refusal -> hub.stop(refusal, false));
        return hub;
    }

    private synchronized void adopt(Link next) {
        if (stopped) {
            next.abort(closedFailure());
            return;
        }
        Welcome welcome = next.welcome.join();
        long since = System.nanoTime();
        calls.adopt(welcome);
        link = next;
        queues.settlements.use(next.connection);
        standings.connected(welcome.previousEnd());
        backlog.use(next);
        requests.use(next.connection);
        next.ended.thenAccept(cause -> lose(next, cause, System.nanoTime() - since > STEADY.toNanos()));
    }

    private synchronized void lose(Link old, WaypostException cause, boolean wasSteady) {
        if (stopped) {
            return;
        }
        link = null;
        requests.use(null);
        backlog.use(null);
        queues.settlements.use(null);
        standings.disconnected(cause);
        peers.disconnected(cause);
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
        }
    }

    @Override
    public void publish(String topic, Message message) {
        calls.publish(topic, message, Calls.NO_BYTES, null);
    }

    @Override
    public void publish(String topic, byte[] body) {
        calls.publish(topic, Message.EMPTY, body, null);
    }

    @Override
    public CompletableFuture<Integer> publishConfirmed(String topic, Message message) {
        Pending pending = new Pending();
        calls.publish(topic, message, Calls.NO_BYTES, pending);
        return calls.forUser(pending, Integer.class);
    }

    @Override
    public List<Subscription> subscribe(
            Collection<String> patterns, Collection<Filter> filters, Listener listener, SubscribeOption... options) {
        return subscriptions.subscribe(
                Wanted.each(patterns, filters, this::checked), requireNonNull(listener), List.of(options));
    }

    @Override
    public Subscription subscribe(
            String pattern, Sequence sequence, SequenceListener listener, SubscribeOption... options) {
        Wanted wanted = new Wanted(checked(pattern), sequence.anyStep(), sequence);
        return subscriptions
                .subscribe(List.of(wanted), requireNonNull(listener), List.of(options))
                .get(0);
    }

    private TopicPattern checked(String pattern) {
        TopicPattern parsed = new TopicPattern(pattern);
        calls.checkTopicLength(Utf8.encode(pattern).length);
        return parsed;
    }

    @Override
    public int unsubscribe(String pattern, Filter covering) {
        TopicPattern topics = new TopicPattern(pattern);
        return subscriptions.unsubscribe(subscriptions.all().stream()
                .filter(each -> topics.covers(each.wanted.pattern()) && covering.covers(each.filter()))
                .toList());
    }

    @Override
    public int unsubscribe(String... patterns) {
        Set<String> named = Set.copyOf(List.of(patterns));
        return subscriptions.unsubscribe(subscriptions.all().stream()
                .filter(each -> named.contains(each.pattern()))
                .toList());
    }

    @Override
    public int unsubscribeAll() {
        return subscriptions.unsubscribe(subscriptions.all());
    }

    @Override
    public List<Subscription> subscriptions() {
        return List.copyOf(subscriptions.all());
    }

    @Override
    public Peer peer(String nameOrAddress) {
        return new ClientPeer(calls, nameOrAddress, tuning.timeout());
    }

    @Override
    public Peers peers() {
        return peers;
    }

    @Override
    public Listening listen(LetterListener listener) {
        return peers.listen(listener);
    }

    @Override
    public ClientQueue queue(String name) {
        return queues.queue(name);
    }

    @Override
    public Mailbox mailbox(String name) {
        return queues.mailbox(name);
    }

    @Override
    public Optional<String> address() {
        return Optional.ofNullable(link).map(current -> current.welcome.join().address());
    }

    @Override
    public Action action(String name) {
        return calls.action(name);
    }

    @Override
    public void flush() {
        try {
            Pending.await(ping());
        } catch (WaypostException e) {
            // If the lost connection took publications with it, that has been noted by now.
            if (e.code() != ErrorCode.DISCONNECTED) {
                throw e;
            }
        }
        failures.throwUnreported();
        queues.settlements.throwIfLost();
    }

    /** Puts are sent again after a lost connection, and so then is this. */
    private CompletableFuture<Object> ping() {
        return requests.request(Frames.PING, new ByteWriter(0), false)
                .answer
                .exceptionallyCompose(failure ->
                        WaypostException.from(failure, ErrorCode.FAILED).code() == ErrorCode.DISCONNECTED
                                        && queues.puts.areUnanswered()
                                ? ping()
                                : CompletableFuture.failedFuture(failure));
    }

    @Override
    public void observe(Observer observer) {
        observers.add(observer);
    }

    @Override
    public boolean isConnected() {
        return link != null;
    }

    @Override
    public MessageLimits limits() {
        return calls.limits();
    }

    @Override
    public void close(String explanation) {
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
                    : (requests.holdsPublications() || queues.puts.areUnanswered()) && !requests.hasGivenUp()) {
                ping().get(tuning.timeout().toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (ExecutionException | TimeoutException | WaypostException e) {
            LOG.debug("The last flush failed; what it leaves unsent is reported below.", e);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        stop(closedFailure(), true);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        failures.throwUnreported();
    }

    static WaypostException closedFailure() {
        return ErrorCode.CLOSED.because("The client is closed.");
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
            last.leave(chosen ? ErrorCode.CLOSED.because(farewell) : reason);
            runtime.ticker.after(Duration.ofSeconds(1), last.connection::close);
        }
        if (!chosen) {
            LOG.error("The hub has turned this client away for good. {}", reason.getMessage());
        }
        observers.tell(observer -> observer.closed(reason));
        end.complete(null);
        (last == null ? CompletableFuture.completedFuture(reason) : last.ended).thenRun(() -> runtime.release(this));
    }
}
