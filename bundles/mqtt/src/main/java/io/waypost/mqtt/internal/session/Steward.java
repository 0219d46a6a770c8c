package io.waypost.mqtt.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.gateway.Gateways;
import io.waypost.message.Message;
import io.waypost.mqtt.internal.MqttConfig;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import io.waypost.text.Printable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes and deletes the gateway's queues, and counts the members of shared subscriptions. Any thread may call it. */
public final class Steward {

    private static final String PREFIX = "$mqtt/";
    private static final Principal SELF = Principal.bundle("io.waypost.mqtt");

    /** The queue of a shared subscription, and how many sessions have that. */
    private static final class Share {

        final String queue;
        final String founder;
        final CompletableFuture<?> made;
        int members;

        Share(String queue, String founder, CompletableFuture<?> made) {
            this.founder = founder;
            this.queue = queue;
            this.made = made;
        }
    }

    private final Gateways gateways;
    private final Executor thread;
    private final Supplier<MqttConfig> config;
    private final Map<Target, Share> shares = new HashMap<>();
    private final Set<String> inUse = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean needsSweep = new AtomicBoolean(true);

    Steward(Gateways gateways, Executor thread, Supplier<MqttConfig> config) {
        this.gateways = gateways;
        this.thread = thread;
        this.config = config;
    }

    private <T> CompletableFuture<T> errand(Function<HubCalls, CompletableFuture<T>> work) {
        return Errand.run(gateways, thread, SELF, "mqtt", work);
    }

    /** A name is never used again, so a queue that is being deleted is in nobody's way. */
    public String newName() {
        String name = PREFIX + UUID.randomUUID();
        inUse.add(name);
        return name;
    }

    /** The calls may be a client's, whose user then owns the queue. */
    public CompletableFuture<Message> create(HubCalls calls, String name, String description) {
        QueueSettings settings = QueueSettings.DEFAULTS
                .description(Printable.shorten(description))
                .maxMessages(config.get().maxQueuedMessages())
                .maxBytes(config.get().maxQueuedBytes())
                .maxAttempts(0)
                .backOff(Duration.ZERO)
                .lease(Duration.ofMillis(QueueFrames.LONGEST_MILLIS));
        return calls.action(
                QueueNames.CREATE,
                Map.of("queue", name, "settings", settings.given(), "groups", List.of(QueueNames.DEFAULT_GROUP)));
    }

    /** The attributes of {@code queue-bind} and {@code queue-unbind}. */
    public static Map<String, Object> binding(String queue, Target target) {
        return Map.of("queue", queue, "pattern", target.name(), "filter", target.where());
    }

    /** Counts one more member, and gives the name of the queue. If that fails, it has counted none. */
    public CompletableFuture<String> join(Target target, String user) {
        Share share;
        synchronized (this) {
            share = shares.containsKey(target) ? shares.get(target) : makeShare(target, user);
            shares.put(target, share);
            share.members++;
        }
        // It may have been given up while all its members were away.
        return share.made
                .thenCompose(made -> errand(calls -> exists(calls, share.queue)))
                .whenComplete((found, failure) -> {
                    if (failure != null) {
                        leave(target, share.queue);
                    }
                })
                .thenCompose(found -> found ? CompletableFuture.completedFuture(share.queue) : join(target, user));
    }

    private Share makeShare(Target target, String user) {
        int most = config.get().maxSharesPerUser();
        if (shares.values().stream().filter(share -> share.founder.equals(user)).count() >= most) {
            throw ErrorCode.LIMIT.because(
                    "A user may have begun %d shared subscriptions (maxSharesPerUser).".formatted(most));
        }
        String name = newName();
        String description =
                "The MQTT subscription %s".formatted(Printable.quote("$share/" + target.group() + "/" + target.name()));
        return new Share(
                name,
                user,
                errand(calls -> create(calls, name, description)
                        .thenCompose(made -> calls.action(QueueNames.BIND, binding(name, target)))));
    }

    /** Takes note of the queues of a session that has been stored. */
    synchronized void adopt(MqttSession session) {
        queuesOf(session).forEach(inUse::add);
        for (Subscription subscription : session.subscriptions()) {
            if (subscription.target().kind() == Target.Kind.SHARED) {
                Share share = shares.computeIfAbsent(
                        subscription.target(),
                        target -> new Share(
                                subscription.queue(), session.key.user(), CompletableFuture.completedFuture(true)));
                share.members += share.queue.equals(subscription.queue()) ? 1 : 0;
            }
        }
    }

    private static List<String> queuesOf(MqttSession session) {
        return Stream.concat(
                        Stream.of(session.queue()),
                        session.subscriptions().stream().map(Subscription::queue))
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    /** Whether that shared subscription's queue has been given up. */
    public synchronized boolean isLost(Subscription subscription) {
        Share share = shares.get(subscription.target());
        return subscription.target().kind() == Target.Kind.SHARED
                && (share == null || !share.queue.equals(subscription.queue()));
    }

    public synchronized void leave(Target target, String queue) {
        Share share = shares.get(target);
        if (share != null && share.queue.equals(queue) && --share.members == 0) {
            shares.remove(target);
            delete(queue);
        }
    }

    /** That queue has been given up, so whoever subscribes next needs another. */
    public synchronized void lost(String queue) {
        shares.values().removeIf(share -> share.queue.equals(queue));
        inUse.remove(queue);
    }

    /** Lets go of all that a session has. */
    void release(MqttSession session) {
        session.subscriptions().stream()
                .filter(subscription -> subscription.target().kind() == Target.Kind.SHARED)
                .forEach(subscription -> leave(subscription.target(), subscription.queue()));
        if (!session.queue().isEmpty()) {
            delete(session.queue());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // One that stays is found by the next sweep.
    public void delete(String queue) {
        inUse.remove(queue);
        errand(calls -> calls.action(QueueNames.DELETE, Map.of("queue", queue))).whenComplete((answer, failure) -> {
            if (failure != null
                    && WaypostException.from(failure, ErrorCode.FAILED).code() != ErrorCode.NOT_FOUND) {
                needsSweep.set(true);
            }
        });
    }

    /** Whether a session's own queue has not been given up. It takes note of any shared one that has. */
    CompletableFuture<Boolean> isIntact(MqttSession session) {
        List<String> queues = queuesOf(session);
        if (queues.isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        return errand(calls -> {
            CompletableFuture<Boolean> intact = CompletableFuture.completedFuture(true);
            for (String queue : queues) {
                intact = intact.thenCompose(soFar ->
                        exists(calls, queue).thenApply(found -> soFar && (found || !queue.equals(session.queue()))));
            }
            return intact;
        });
    }

    private CompletableFuture<Boolean> exists(HubCalls calls, String queue) {
        return calls.action(QueueNames.DESCRIBE, Map.of("queue", queue)).handle((answer, failure) -> {
            if (failure == null) {
                return true;
            }
            WaypostException reason = WaypostException.from(failure, ErrorCode.FAILED);
            if (reason.code() != ErrorCode.NOT_FOUND) {
                throw reason;
            }
            lost(queue);
            return false;
        });
    }

    /** Deletes the queues that a crash or a failure may have left without a session. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure has it tried again.
    void sweepIfDue() {
        if (!needsSweep.getAndSet(false)) {
            return;
        }
        errand(calls -> calls.action(QueueNames.LIST, Map.of()))
                .thenAccept(list -> list.groups("queues").stream()
                        .map(queue -> queue.string("name"))
                        .filter(name -> name.startsWith(PREFIX) && !inUse.contains(name))
                        .forEach(this::delete))
                .whenComplete((done, failure) -> needsSweep.compareAndSet(false, failure != null));
    }
}
