package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Action;
import io.waypost.client.Hub;
import io.waypost.client.Listener;
import io.waypost.client.Observer;
import io.waypost.client.SubscribeOption;
import io.waypost.client.Subscription;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.text.Utf8;
import io.waypost.time.Ticker;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.transport.LocalTransport;
import io.waypost.wire.Frames;
import io.waypost.wire.Welcome;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The client: one send queue and one set of subscriptions, over a succession of links. */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback on a future handles both outcomes.
public final class ClientHub implements Hub {

    private static final Logger LOG = LoggerFactory.getLogger(ClientHub.class);

    private static final byte[] NO_BYTES = {};

    /** A link that lasts this long resets the back-off. */
    private static final Duration STEADY = Duration.ofSeconds(5);

    /** What is assumed of a hub until it has said welcome. */
    private static final MessageLimits USUAL_LIMITS = new MessageLimits(16 << 20, 1024, 32);

    @SuppressWarnings("ArrayRecordComponent") // Topics are never compared.
    private record Topic(String name, byte[] bytes) {}

    private final ClientRuntime runtime = ClientRuntime.acquire();
    private final Tuning tuning;
    private final SendQueue requests;
    private final Backlog backlog;
    private final Callbacks callbacks = new Callbacks(runtime);
    private final Observers observers = new Observers(callbacks);
    private final Subscriptions subscriptions;
    private final Reconnector reconnector;
    private final AtomicReference<@Nullable WaypostException> unreported = new AtomicReference<>();
    private final AtomicBoolean closing = new AtomicBoolean();
    private volatile @Nullable Link link;
    private volatile MessageLimits limits = USUAL_LIMITS;
    private volatile int maxTopicBytes = 1024;
    private volatile boolean stopped;

    /** Threads race for it, which is harmless since a topic is immutable. */
    private Topic lastTopic = new Topic("a", TopicName.encode("a"));

    private int ticks;
    private int shortLinks;
    private long lastRefusalLog = System.nanoTime() - STEADY.toNanos();

    private ClientHub(List<Dialer> dialers, Tuning tuning) {
        this.tuning = tuning;
        requests = new SendQueue(tuning);
        backlog = new Backlog(tuning);
        subscriptions = new Subscriptions(requests, backlog, callbacks);
        reconnector = new Reconnector(
                dialers,
                runtime,
                connection -> new Link(connection, requests, subscriptions, this::sendFailed),
                tuning.timeout());
        runtime.add(this);
    }

    public static Hub connect(List<Dialer> dialers, Tuning tuning, Duration patience) {
        ClientHub hub = new ClientHub(dialers, tuning);
        try {
            hub.adopt(hub.reconnector.connect(patience));
            return hub;
        } catch (RuntimeException e) {
            hub.stop(closedFailure(), true);
            throw e;
        }
    }

    /** Returns at once, even if the hub cannot let the bundle in yet. */
    public static Hub connectLocally(LocalTransport transport, String symbolicName) {
        Dialer dialer = call -> {
            Link link = transport.connect(symbolicName, call.links());
            link.awaitWelcome(call.timeout());
            return link;
        };
        ClientHub hub = new ClientHub(List.of(dialer), Tuning.DEFAULT);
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
        limits = welcome.limits();
        maxTopicBytes = welcome.maxTopicBytes();
        link = next;
        subscriptions.connected(welcome.previousEnd());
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
        subscriptions.disconnected(cause);
        if (Reconnector.isFinal(cause)) {
            settle(old, cause);
            stop(cause, false);
            return;
        }
        LOG.warn("Lost the hub, and reconnecting. {}", cause.getMessage());
        observers.tell(observer -> observer.disconnected(cause));
        settle(
                old,
                ErrorCode.DISCONNECTED.because(
                        "The connection was lost before the hub answered. " + cause.getMessage(), cause));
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
    private void settle(Link old, WaypostException cause) {
        List<Pending> unanswered = old.outgoing.end();
        if (old.outgoing.isInDoubt()) {
            sendFailed(cause.code()
                    .because("The last publications may not have reached the hub. " + cause.getMessage(), cause));
        }
        unanswered.forEach(pending -> pending.answer.completeExceptionally(cause));
    }

    private synchronized void sendFailed(WaypostException cause) {
        unreported.compareAndSet(null, cause);
        observers.sendFailed(cause);
        if (System.nanoTime() - lastRefusalLog >= STEADY.toNanos()) {
            lastRefusalLog = System.nanoTime();
            LOG.warn("Publishing failed. {}", cause.getMessage());
        }
    }

    void tick() {
        requests.tick();
        backlog.tick();
        Link current = link;
        if (current != null) {
            current.tick(backlog.progress());
            if (++ticks % Ticker.TICKS_A_SECOND == 0) {
                subscriptions.restore();
            }
        }
    }

    @Override
    public void publish(String topic, Message message) {
        send(topic, message, NO_BYTES, null);
    }

    @Override
    public void publish(String topic, byte[] body) {
        send(topic, Message.EMPTY, body, null);
    }

    @Override
    public CompletableFuture<Integer> publishConfirmed(String topic, Message message) {
        Pending pending = new Pending();
        send(topic, message, NO_BYTES, pending);
        return forUser(pending, Integer.class);
    }

    private void send(String name, Message message, byte[] moreBody, @Nullable Pending pending) {
        Topic topic = lastTopic;
        if (!topic.name.equals(name)) {
            topic = new Topic(name, TopicName.encode(name));
            TopicName.checkLength(topic.bytes.length, maxTopicBytes);
            lastTopic = topic;
        }
        limits.checkSize(message.size() + moreBody.length);
        requests.publish(topic.bytes, message, moreBody, pending);
    }

    /** What the user chains to a future must not run on an I/O thread. */
    private <T> CompletableFuture<T> forUser(Pending pending, Class<T> type) {
        CompletableFuture<T> result = new CompletableFuture<>();
        pending.answer.whenComplete((answer, failure) -> callbacks.execute(() -> {
            if (type.isInstance(answer)) {
                result.complete(type.cast(answer));
            } else {
                result.completeExceptionally(
                        failure != null
                                ? failure
                                : ErrorCode.PROTOCOL.because("The hub's answer is of the wrong kind."));
            }
        }));
        return result;
    }

    @Override
    public List<Subscription> subscribe(Collection<String> patterns, Listener listener, SubscribeOption... options) {
        List<TopicPattern> parsed = patterns.stream().map(TopicPattern::new).toList();
        patterns.forEach(pattern -> TopicName.checkLength(Utf8.encode(pattern).length, maxTopicBytes));
        int flags = List.of(options).contains(SubscribeOption.NO_ECHO) ? Frames.NO_ECHO : 0;
        return subscriptions.subscribe(parsed, requireNonNull(listener), flags, limits.bytes());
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
    public Action action(String name) {
        byte[] action = TopicName.encode(name);
        TopicName.checkLength(action.length, maxTopicBytes);
        return request -> {
            limits.checkSize(request.size());
            ByteWriter payload = new ByteWriter().writeSized(action);
            request.writeTo(payload);
            return forUser(requests.request(Frames.ACTION, payload, false), Message.class);
        };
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
        throwUnreported();
    }

    private CompletableFuture<Object> ping() {
        return requests.request(Frames.PING, new ByteWriter(0), false).answer;
    }

    private void throwUnreported() {
        WaypostException failure = unreported.getAndSet(null);
        if (failure != null) {
            throw Pending.again(failure);
        }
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
        return limits;
    }

    @Override
    public void close() {
        if (closing.getAndSet(true)) {
            return;
        }
        // Listeners go first, since a full one could be what keeps the hub from taking the rest.
        subscriptions.close(null);
        Link last = link;
        boolean interrupted = Thread.interrupted();
        try {
            if (last != null
                    ? !requests.isEmpty() || last.outgoing.isBusy()
                    : requests.holdsPublications() && !requests.hasGivenUp()) {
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
        throwUnreported();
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
        subscriptions.close(chosen ? null : reason);
        WaypostException loss =
                chosen ? ErrorCode.TIMEOUT.because("The client was closed before the hub had answered.") : reason;
        if (dropped) {
            sendFailed(loss.code().because("Some publications were never sent. " + loss.getMessage()));
        }
        Link last = link;
        link = null;
        if (last != null) {
            settle(last, loss);
            last.leave(reason);
            runtime.ticker.after(Duration.ofSeconds(1), last.connection::close);
        }
        if (!chosen) {
            LOG.error("The hub has turned this client away for good. {}", reason.getMessage());
        }
        observers.tell(observer -> observer.closed(reason));
        (last == null ? CompletableFuture.completedFuture(reason) : last.ended).thenRun(() -> runtime.release(this));
    }
}
