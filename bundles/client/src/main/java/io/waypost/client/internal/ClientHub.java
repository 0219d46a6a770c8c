package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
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
import io.waypost.message.Envelope;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.text.Utf8;
import io.waypost.topic.TopicPattern;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The client: one send queue and one set of subscriptions, over a succession of links. */
public final class ClientHub implements Hub {

    final Lifeline lifeline;

    private final Observers observers;
    private final SendFailures failures;
    private final Tuning tuning;
    private final Calls calls;
    private final Subscriptions subscriptions;
    private final ClientPeers peers;
    private final ClientQueues queues;

    private ClientHub(List<Dialer> dialers, Tuning tuning) {
        this.tuning = tuning;
        ClientRuntime runtime = ClientRuntime.acquire();
        Callbacks callbacks = new Callbacks(runtime);
        observers = new Observers(callbacks);
        failures = new SendFailures(observers);
        SendQueue requests = new SendQueue(tuning);
        Backlog backlog = new Backlog(tuning);
        calls = new Calls(requests, callbacks, dialers.stream().anyMatch(Dialer::usesDatagrams));
        Standings standings = new Standings(backlog, callbacks);
        subscriptions = new Subscriptions(requests, calls, standings, this::address);
        peers = new ClientPeers(standings, calls, observers);
        queues = new ClientQueues(requests, calls, standings, tuning);
        Receivers receivers = new Receivers(standings, subscriptions, peers, queues, failures, callbacks);
        lifeline = new Lifeline(runtime, dialers, tuning, receivers, backlog, observers);
        runtime.add(lifeline);
    }

    public static ClientHub connect(List<Dialer> dialers, Tuning tuning, Duration patience) {
        ClientHub hub = new ClientHub(dialers, tuning);
        hub.lifeline.connect(patience);
        return hub;
    }

    /** Returns at once, and connects as it would after a loss. */
    static ClientHub connectLater(Dialer dialer, Tuning tuning) {
        ClientHub hub = new ClientHub(List.of(dialer), tuning);
        hub.lifeline.connectLater();
        return hub;
    }

    @Override
    public void publish(String topic, Message message) {
        calls.publish(topic, marked(message, 0), Calls.NO_BYTES, null);
    }

    @Override
    public void publish(String topic, byte[] body) {
        calls.publish(topic, Message.EMPTY, body, null);
    }

    @Override
    public CompletableFuture<Integer> publishConfirmed(String topic, Message message) {
        return publishMarked(topic, marked(message, 0));
    }

    @Override
    public CompletableFuture<Integer> retain(String topic, Message message) {
        return publishMarked(topic, marked(message, Envelope.RETAIN));
    }

    /** A message that is passed on does not stay retained. */
    private static Message marked(Message message, int retain) {
        int flags = message.flags();
        int wanted = (flags & ~(Envelope.RETAIN | Envelope.RECALLED)) | retain;
        return wanted == flags ? message : Envelope.withFlags(message, wanted);
    }

    private CompletableFuture<Integer> publishMarked(String topic, Message message) {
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
                .getFirst();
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
        return lifeline.link().map(current -> current.welcome.join().address());
    }

    @Override
    public Action action(String name) {
        return calls.action(name);
    }

    @Override
    public void flush() {
        try {
            Pending.await(lifeline.ping());
        } catch (WaypostException e) {
            // If the lost connection took publications with it, that has been noted by now.
            if (e.code() != ErrorCode.DISCONNECTED) {
                throw e;
            }
        }
        failures.throwUnreported();
        queues.settlements.throwIfLost();
    }

    @Override
    public void observe(Observer observer) {
        observers.add(observer);
    }

    @Override
    public boolean isConnected() {
        return lifeline.link().isPresent();
    }

    @Override
    public MessageLimits limits() {
        return calls.limits();
    }

    @Override
    public void close(String explanation) {
        lifeline.close(explanation);
    }

    static WaypostException closedFailure() {
        return ErrorCode.CLOSED.because("The client is closed.");
    }
}
