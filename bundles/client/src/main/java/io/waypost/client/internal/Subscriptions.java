package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Gap;
import io.waypost.client.Listener;
import io.waypost.client.Subscription;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One client's subscriptions and listeners, kept in force across connections and brokers. Any thread may call it. */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback on an answer handles both outcomes.
final class Subscriptions {

    /** Keeps a request far below the smallest frame that a hub may be set to take. */
    private static final int IDS_A_REQUEST = 10_000;

    private final SendQueue requests;
    private final Backlog backlog;
    private final Callbacks callbacks;
    private final Map<Integer, ClientSubscription> byId = new ConcurrentHashMap<>();
    private final Map<Integer, ListenerQueue> queues = new ConcurrentHashMap<>();
    private final IdentityHashMap<Listener, ListenerQueue> byListener = new IdentityHashMap<>(2);
    private final Set<ClientSubscription> lost = new LinkedHashSet<>();
    private int lastId;
    private int lastQueueId;
    private boolean connected;
    private boolean closed;

    Subscriptions(SendQueue requests, Backlog backlog, Callbacks callbacks) {
        this.requests = requests;
        this.backlog = backlog;
        this.callbacks = callbacks;
    }

    @Nullable
    ListenerQueue queueOf(int inbox) {
        return queues.get(inbox);
    }

    List<ClientSubscription> all() {
        return byId.values().stream()
                .sorted(Comparator.comparingInt(subscription -> subscription.id))
                .toList();
    }

    List<Subscription> subscribe(List<TopicPattern> patterns, Listener listener, int flags, int longestRequest) {
        List<ClientSubscription> made = register(patterns, listener, flags);
        boolean atHub = false;
        try {
            for (List<ClientSubscription> part : split(made, longestRequest)) {
                ask(part);
                atHub = true;
            }
            return List.copyOf(made);
        } catch (WaypostException e) {
            // After a time-out or an interrupt the request may still arrive.
            withdraw(made, atHub || e.code() == ErrorCode.TIMEOUT || e.code() == ErrorCode.CLOSED);
            throw e;
        }
    }

    private static List<List<ClientSubscription>> split(List<ClientSubscription> subscriptions, int longestRequest) {
        List<List<ClientSubscription>> parts = new ArrayList<>();
        long size = longestRequest;
        for (ClientSubscription subscription : subscriptions) {
            if (size >= longestRequest) {
                parts.add(new ArrayList<>());
                size = 0;
            }
            parts.get(parts.size() - 1).add(subscription);
            size += 3L * subscription.pattern().length() + 10;
        }
        return parts;
    }

    private synchronized List<ClientSubscription> register(List<TopicPattern> patterns, Listener listener, int flags) {
        List<ClientSubscription> made = new ArrayList<>();
        for (TopicPattern pattern : patterns) {
            ListenerQueue queue = byListener.computeIfAbsent(
                    listener, none -> new ListenerQueue(++lastQueueId, listener, byId::get, backlog, callbacks));
            queues.put(queue.id, queue);
            queue.users++;
            made.add(new ClientSubscription(this, ++lastId, pattern, queue, flags));
        }
        made.forEach(subscription -> byId.put(subscription.id, subscription));
        return made;
    }

    /** Asks again if the connection is lost before the answer. */
    private void ask(List<ClientSubscription> part) {
        while (true) {
            CompletableFuture<?> active;
            // Under the lock, so that they count as active before a loss that follows the answer is noticed.
            synchronized (this) {
                active = send(part, false).thenRun(() -> activate(part));
            }
            try {
                Pending.await(active);
                return;
            } catch (WaypostException e) {
                if (e.code() != ErrorCode.DISCONNECTED && e.code() != ErrorCode.SHUTDOWN) {
                    throw e;
                }
            }
        }
    }

    private CompletableFuture<Object> send(List<ClientSubscription> part, boolean urgent) {
        ClientSubscription first = part.get(0);
        ByteWriter payload = new ByteWriter()
                .writeVarint(first.queue.id)
                .writeByte(first.flags)
                .writeVarint(part.size());
        part.forEach(subscription -> payload.writeVarint(subscription.id).writeText(subscription.pattern()));
        return requests.request(Frames.SUBSCRIBE, payload, urgent).answer;
    }

    private synchronized void activate(List<ClientSubscription> part) {
        for (ClientSubscription subscription : part) {
            subscription.state = connected ? ClientSubscription.State.ACTIVE : ClientSubscription.State.LOST;
            if (!connected && !subscription.closed) {
                lost.add(subscription);
            }
        }
    }

    int unsubscribe(List<ClientSubscription> subscriptions) {
        List<ClientSubscription> open = subscriptions.stream()
                .filter(subscription -> !subscription.closed)
                .toList();
        for (CompletableFuture<Object> answer : withdraw(open, true)) {
            try {
                Pending.await(answer);
            } catch (WaypostException e) {
                // Without the connection the hub has forgotten them anyway.
                if (!EnumSet.of(ErrorCode.DISCONNECTED, ErrorCode.SHUTDOWN, ErrorCode.TIMEOUT, ErrorCode.CLOSED)
                        .contains(e.code())) {
                    throw e;
                }
            }
        }
        return open.size();
    }

    /** Returns the answers that are worth waiting for. */
    private synchronized List<CompletableFuture<Object>> withdraw(
            List<ClientSubscription> subscriptions, boolean tellHub) {
        List<ClientSubscription> open = subscriptions.stream()
                .filter(subscription -> !subscription.closed)
                .toList();
        open.forEach(this::forget);
        List<CompletableFuture<Object>> answers = new ArrayList<>();
        for (int from = 0; tellHub && !closed && from < open.size(); from += IDS_A_REQUEST) {
            List<ClientSubscription> part = open.subList(from, Math.min(open.size(), from + IDS_A_REQUEST));
            ByteWriter payload = new ByteWriter().writeVarint(part.size());
            part.forEach(subscription -> payload.writeVarint(subscription.id));
            answers.add(requests.request(Frames.UNSUBSCRIBE, payload, false).answer);
        }
        return connected ? answers : List.of();
    }

    private void forget(ClientSubscription subscription) {
        subscription.closed = true;
        byId.remove(subscription.id);
        lost.remove(subscription);
        ListenerQueue queue = subscription.queue;
        if (--queue.users == 0) {
            queues.remove(queue.id);
            byListener.remove(queue.listener);
            queue.clear();
        }
    }

    synchronized void disconnected(WaypostException cause) {
        connected = false;
        loseAll(cause.code(), cause.getMessage());
    }

    private void loseAll(ErrorCode code, String reason) {
        for (ClientSubscription subscription : byId.values()) {
            if (subscription.state == ClientSubscription.State.ACTIVE) {
                subscription.state = ClientSubscription.State.LOST;
                subscription.queue.openGap(code, reason, false);
                lost.add(subscription);
            }
        }
    }

    /** Puts the subscriptions ahead of whatever was sent during the outage, so that the client hears that too. */
    synchronized void connected(@Nullable String shedFor) {
        connected = true;
        if (shedFor != null) {
            queues.values().forEach(queue -> queue.openGap(ErrorCode.TOO_SLOW, shedFor, true));
        }
        restore();
    }

    /** Each is asked for alone, so that one which is no longer allowed does not hold up the others. */
    synchronized void restore() {
        if (!connected) {
            return;
        }
        List<ClientSubscription> due = List.copyOf(lost);
        lost.clear();
        for (ClientSubscription subscription : due) {
            subscription.state = ClientSubscription.State.RESTORING;
            subscription.queue.restoring++;
        }
        due.forEach(subscription ->
                send(List.of(subscription), true).whenComplete((count, failure) -> restored(subscription, failure)));
    }

    private synchronized void restored(ClientSubscription subscription, @Nullable Throwable failure) {
        ListenerQueue queue = subscription.queue;
        queue.restoring--;
        if (subscription.closed) {
            return;
        }
        if (failure == null) {
            activate(List.of(subscription));
            subscription.refusalReported = false;
            if (queue.restoring == 0) {
                queue.closeGap();
            }
            return;
        }
        subscription.state = ClientSubscription.State.LOST;
        lost.add(subscription);
        WaypostException refusal = WaypostException.from(failure, ErrorCode.FAILED);
        if (connected && !subscription.refusalReported) {
            subscription.refusalReported = true;
            queue.report(new Gap(
                    refusal.code(),
                    "Cannot subscribe again yet. " + refusal.getMessage(),
                    OptionalLong.empty(),
                    false));
        }
    }

    synchronized void notice(String name, Message notice) {
        switch (name) {
            case Names.SKIPPED ->
                Optional.ofNullable(queues.get((int) notice.integer("inbox")))
                        .ifPresent(queue -> queue.report(new Gap(
                                ErrorCode.TOO_SLOW,
                                notice.string("reason"),
                                OptionalLong.of(notice.integer("count")),
                                false)));
            case Names.SUBSCRIPTIONS_DENIED ->
                notice.list("subscriptions", Long.class).stream()
                        .map(id -> byId.get(id.intValue()))
                        .filter(Objects::nonNull)
                        .forEach(subscription -> subscription.queue.report(new Gap(
                                ErrorCode.DENIED,
                                "This user may no longer read %s. The subscription waits for that to change."
                                        .formatted(Printable.quote(subscription.pattern())),
                                OptionalLong.empty(),
                                false)));
            case Names.SUBSCRIPTIONS_LOST -> {
                loseAll(ErrorCode.UNAVAILABLE, "The hub's broker was stopped.");
                restore();
            }
            default -> {} // A later hub may send more kinds than this client knows.
        }
    }

    /** If the client did not choose to close, listeners still get what is queued, and then the reason. */
    synchronized void close(@Nullable WaypostException cause) {
        connected = false;
        closed = true;
        if (cause == null) {
            all().forEach(this::forget);
        } else {
            queues.values()
                    .forEach(queue ->
                            queue.report(new Gap(cause.code(), cause.getMessage(), OptionalLong.empty(), true)));
        }
    }
}
