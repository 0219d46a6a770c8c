package io.waypost.mqtt.internal.talk;

import static java.util.Objects.requireNonNull;

import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.mqtt.internal.packet.Reason;
import io.waypost.mqtt.internal.packet.Refusal;
import io.waypost.mqtt.internal.session.HubCalls;
import io.waypost.mqtt.internal.session.MqttSession;
import io.waypost.mqtt.internal.session.Steward;
import io.waypost.mqtt.internal.session.Subscription;
import io.waypost.mqtt.internal.session.Target;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueNames;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Ties a session's subscriptions to the hub for one connection. One whose messages wait in a queue is also made in the broker,
 * suspended, so that rules, hooks, limits and listings treat it as any other.
 */
@SuppressWarnings(
        "FutureReturnValueIgnored") // What is not awaited cannot fail but with its connection, or says so itself.
final class Attachments {

    /** A member of a shared subscription takes no more ahead, so that a slow one leaves the rest to the others. */
    private static final int SHARED_WINDOW = 64;

    private static final CompletableFuture<Boolean> DONE = CompletableFuture.completedFuture(true);

    /** {@code former} is the number that it had before it was replaced, under which messages may still be on their way. */
    private record Numbers(int current, int former) {}

    private final Conversation conversation;
    private final MqttSession session;
    private final Deliveries deliveries;
    private final HubCalls calls;
    private final Steward steward;
    private final Map<String, Numbers> attached = new HashMap<>(2);

    private int lastNumber = Deliveries.SESSION_INBOX;

    Attachments(Conversation conversation, MqttSession session, Deliveries deliveries) {
        this.conversation = conversation;
        this.session = session;
        this.deliveries = deliveries;
        this.calls = conversation.calls;
        this.steward = conversation.shared.sessions.steward;
    }

    /** One that the rules now deny stays in the session, and is tried again with the next connection. */
    CompletableFuture<?> restore() {
        CompletableFuture<?> last = DONE;
        for (Subscription subscription : List.copyOf(session.subscriptions())) {
            if (subscription.isStored()) {
                deliveries.stored.add(subscription);
            }
            last = last.thenCompose(before -> renewed(subscription)
                    .thenCompose(this::attach)
                    .handle((number, failure) -> {
                        if (failure == null) {
                            attached.put(subscription.text(), new Numbers(number, 0));
                        } else if (Refusal.of(failure, Reason.UNSPECIFIED).reason != Reason.NOT_AUTHORIZED) {
                            throw Refusal.of(failure, Reason.UNSPECIFIED);
                        }
                        return true;
                    }));
        }
        return session.queue().isEmpty() ? last : last.thenCompose(restored -> consumeOwnQueue());
    }

    private CompletableFuture<Subscription> renewed(Subscription subscription) {
        if (!steward.isLost(subscription)) {
            return CompletableFuture.completedFuture(subscription);
        }
        return DONE.thenCompose(start -> queueFor(subscription, false))
                .thenApply(subscription::through)
                .thenCompose(
                        fresh -> conversation.wire.adopt(session.put(fresh)).thenApply(saved -> fresh));
    }

    private CompletableFuture<Integer> consumeOwnQueue() {
        return consume(
                Deliveries.SESSION_INBOX,
                session.queue(),
                deliveries.windowSize,
                QueueFrames.ORDERED,
                QueueNames.DEFAULT_GROUP,
                "");
    }

    private CompletableFuture<Integer> consume(
            int inbox, String queue, int window, int flags, String group, String filter) {
        Feed feed = new Feed(inbox, queue, Math.min(window, deliveries.windowSize));
        deliveries.feeds.put(inbox, feed);
        return feed.start(calls, flags, group, filter);
    }

    /** Makes it, in place of any with its text, so that no message falls between the two. */
    CompletableFuture<Boolean> add(Subscription wanted) {
        session.checkRoom(wanted);
        Subscription old = session.subscription(wanted.text());
        boolean stores = wanted.target().kind() == Target.Kind.TOPICS
                && session.persists()
                && (wanted.qos() > 0 || (old != null && old.isStored()));
        Numbers numbers = attached.get(wanted.text());
        if (old != null
                && numbers != null
                && old.target().equals(wanted.target())
                && old.noLocal() == wanted.noLocal()
                && old.isStored() == stores) {
            return record(old, wanted.through(old.queue()), numbers);
        }
        return queueFor(wanted, stores)
                .thenApply(wanted::through)
                .thenCompose(fresh -> attach(fresh)
                        .thenCompose(number -> bind(fresh, number))
                        .whenComplete((number, failure) -> {
                            if (failure != null) {
                                leaveShare(fresh);
                            }
                        })
                        .thenCompose(number -> {
                            CompletableFuture<Boolean> saved =
                                    record(old, fresh, new Numbers(number, numbers == null ? 0 : numbers.current));
                            return old == null ? saved : saved.thenCompose(done -> retire(old, numbers));
                        }));
    }

    private CompletableFuture<Boolean> retire(Subscription old, @Nullable Numbers numbers) {
        if (numbers == null) {
            return release(old);
        }
        deliveries.byNumber.remove(numbers.former);
        return detach(old, numbers.current).thenCompose(done -> release(old));
    }

    private CompletableFuture<String> queueFor(Subscription wanted, boolean stores) {
        if (wanted.target().kind() == Target.Kind.SHARED) {
            checkMayShare(wanted);
            return conversation.wire.adopt(steward.join(wanted.target(), session.key.user()));
        }
        if (!stores || !session.queue().isEmpty()) {
            return CompletableFuture.completedFuture(stores ? session.queue() : "");
        }
        String name = steward.newName();
        return steward.create(calls, name, session.key.toString())
                .whenComplete((made, failure) -> {
                    if (failure != null) {
                        steward.delete(name);
                    }
                })
                .thenCompose(made -> conversation.wire.adopt(session.setQueue(name)))
                .thenCompose(saved -> consumeOwnQueue().whenComplete((count, failure) -> failConnection(failure)))
                .thenApply(count -> name);
    }

    private void failConnection(@Nullable Throwable failure) {
        if (failure != null) {
            conversation.fail(Refusal.of(failure, Reason.UNSPECIFIED));
        }
    }

    /** Any member may be given any of the group's messages. */
    private void checkMayShare(Subscription subscription) {
        Session own = conversation.wire.visit().session();
        TopicPattern pattern = new TopicPattern(subscription.target().name());
        if (own.permissions().reach(Operation.SUBSCRIBE, pattern) != Permissions.Reach.ALL) {
            throw Operation.SUBSCRIBE.denial(own.principal(), pattern.text());
        }
    }

    /** Returns its number. A failure leaves nothing behind. */
    private CompletableFuture<Integer> attach(Subscription subscription) {
        int number = ++lastNumber;
        deliveries.byNumber.put(number, subscription);
        return DONE.thenCompose(start -> start(subscription, number).thenApply(started -> number))
                .whenComplete((same, failure) -> {
                    if (failure != null) {
                        undo(subscription, number);
                    }
                });
    }

    private void undo(Subscription subscription, int number) {
        deliveries.byNumber.remove(number);
        detach(subscription, number);
    }

    private CompletableFuture<?> start(Subscription subscription, int number) {
        Target target = subscription.target();
        int queueWindow = conversation.shared.config.get().queueWindow();
        return switch (target.kind()) {
            case TOPICS -> subscribe(subscription, number);
            case SHARED -> {
                checkMayShare(subscription);
                yield subscribe(subscription, number)
                        .thenCompose(count ->
                                consume(number, subscription.queue(), SHARED_WINDOW, 0, QueueNames.DEFAULT_GROUP, ""));
            }
            case QUEUE -> consume(number, target.name(), queueWindow, 0, target.group(), target.where());
            case MAILBOX -> consume(number, target.name(), queueWindow, QueueFrames.MAILBOX, target.group(), "");
            case PRESENCE -> calls.action(Names.WATCH, Map.of("inbox", number));
            case NOTHING -> DONE;
        };
    }

    private CompletableFuture<Integer> subscribe(Subscription subscription, int number) {
        Target target = subscription.target();
        int flags = (subscription.noLocal() ? Frames.NO_ECHO : 0)
                | (subscription.queue().isEmpty() ? 0 : Frames.SUSPENDED)
                | (target.where().isEmpty() ? 0 : Frames.FILTERED);
        return calls.request(Frames.SUBSCRIBE, out -> {
            out.writeVarint(Deliveries.LIVE_INBOX)
                    .writeByte(flags)
                    .writeVarint(1)
                    .writeVarint(number)
                    .writeText(target.name());
            if (!target.where().isEmpty()) {
                out.writeText(target.where());
            }
        });
    }

    private CompletableFuture<Integer> bind(Subscription subscription, int number) {
        if (!subscription.isStored()) {
            return CompletableFuture.completedFuture(number);
        }
        deliveries.stored.add(subscription);
        return calls.action(QueueNames.BIND, Steward.binding(subscription.queue(), subscription.target()))
                .handle((bound, failure) -> {
                    deliveries.stored.remove(subscription);
                    if (failure != null) {
                        undo(subscription, number);
                        throw Refusal.of(failure, Reason.FILTER_INVALID);
                    }
                    return number;
                });
    }

    private CompletableFuture<Boolean> record(@Nullable Subscription old, Subscription fresh, Numbers numbers) {
        if (old != null && old.isStored()) {
            deliveries.stored.remove(old);
        }
        if (fresh.isStored()) {
            deliveries.stored.add(fresh);
        }
        attached.put(fresh.text(), numbers);
        deliveries.byNumber.put(numbers.current, fresh);
        deliveries.byNumber.replace(numbers.former, fresh);
        return conversation.wire.adopt(session.put(fresh)).whenComplete((done, failure) -> failConnection(failure));
    }

    CompletableFuture<Boolean> remove(Subscription old) {
        Numbers numbers = attached.get(old.text());
        return (numbers == null ? DONE : detach(old, numbers.current))
                .thenCompose(detached -> {
                    if (numbers != null) {
                        attached.remove(old.text());
                        deliveries.byNumber.remove(numbers.current);
                        deliveries.byNumber.remove(numbers.former);
                    }
                    if (old.isStored()) {
                        deliveries.stored.remove(old);
                    }
                    return conversation.wire.adopt(session.remove(old));
                })
                .thenCompose(saved -> release(old));
    }

    private CompletableFuture<Boolean> detach(Subscription subscription, int number) {
        if (deliveries.feeds.containsKey(number)) {
            deliveries.cancel(number);
        }
        return switch (subscription.target().kind()) {
            case TOPICS, SHARED ->
                calls.request(Frames.UNSUBSCRIBE, out -> out.writeVarint(1).writeVarint(number))
                        .thenApply(count -> true);
            case PRESENCE ->
                calls.action(Names.UNWATCH, Map.of("inbox", number)).thenApply(answer -> true);
            default -> DONE;
        };
    }

    /** Lets go of what it had in a queue of the gateway's. */
    private CompletableFuture<Boolean> release(Subscription old) {
        leaveShare(old);
        return old.isStored() && !deliveries.stored.needs(old)
                ? calls.action(QueueNames.UNBIND, Steward.binding(old.queue(), old.target()))
                        .thenApply(answer -> true)
                : DONE;
    }

    private void leaveShare(Subscription subscription) {
        if (subscription.target().kind() == Target.Kind.SHARED) {
            steward.leave(subscription.target(), subscription.queue());
        }
    }

    /** A client that cannot be given the retained messages must not take it that there are none. */
    void recall(String text) {
        int number = requireNonNull(attached.get(text)).current;
        deliveries.recalls++;
        calls.request(Frames.RECALL, out -> out.writeVarint(number)).whenComplete((count, failure) -> {
            deliveries.recalls--;
            failConnection(failure);
        });
    }
}
