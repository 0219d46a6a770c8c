package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Gap;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.wire.Names;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One client's subscriptions, watches, listening and consumers, with their queues, kept in force across connections. Any thread may
 * call it. Those who make and end them hold its lock.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback on an answer handles both outcomes.
final class Standings {

    /** Without the connection the hub has forgotten them anyway. */
    private static final Set<ErrorCode> HUB_AWAY =
            EnumSet.of(ErrorCode.DISCONNECTED, ErrorCode.SHUTDOWN, ErrorCode.TIMEOUT, ErrorCode.CLOSED);

    /** Of those that the hub has refused, so many are asked for again each time, in turn, until it takes one. */
    private static final int RETRIES = 100;

    private final Backlog backlog;
    private final Callbacks callbacks;
    private final Map<Integer, ListenerQueue> queues = new ConcurrentHashMap<>();
    private final Set<Standing> open = new LinkedHashSet<>();
    private final Set<Standing> lost = new LinkedHashSet<>();
    private int lastQueueId;
    private boolean connected;

    /** Whether the hub has taken one that it had refused. */
    private boolean hopeful;

    Standings(Backlog backlog, Callbacks callbacks) {
        this.backlog = backlog;
        this.callbacks = callbacks;
    }

    @Nullable
    ListenerQueue queueOf(int inbox) {
        return queues.get(inbox);
    }

    synchronized ListenerQueue newQueue(ListenerQueue.Reader reader) {
        return new ListenerQueue(++lastQueueId, reader, backlog, callbacks);
    }

    synchronized void add(Standing standing) {
        open.add(standing);
        if (standing.queue.users++ == 0) {
            queues.put(standing.queue.id, standing.queue);
        }
    }

    /** Blocks until the hub has them, and asks again if the connection is lost before the answer. */
    void establish(List<? extends Standing> asked, Supplier<Pending> request) {
        while (true) {
            CompletableFuture<?> active;
            // Under the lock, so that they count as active before a loss that follows the answer is noticed.
            synchronized (this) {
                active = request.get().answer.thenRun(() -> asked.forEach(this::activate));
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

    /** Whether a request that failed so may have reached the hub, or may yet. */
    static boolean mayHaveArrived(WaypostException failure) {
        return failure.code() == ErrorCode.TIMEOUT || failure.code() == ErrorCode.CLOSED;
    }

    private synchronized void activate(Standing standing) {
        boolean holds = connected && !standing.lostBeforeAnswer;
        standing.lostBeforeAnswer = false;
        standing.state = holds ? Standing.State.ACTIVE : Standing.State.LOST;
        if (!holds && !standing.closed) {
            lost.add(standing);
        }
    }

    synchronized void forget(Standing standing) {
        standing.closed = true;
        open.remove(standing);
        lost.remove(standing);
        if (--standing.queue.users == 0) {
            queues.remove(standing.queue.id);
            standing.queue.clear();
        }
        standing.forgotten();
    }

    /** Sends requests under the lock, and waits for their answers unless the hub is away. */
    void tellHub(Supplier<List<Pending>> requests) {
        try {
            List<Pending> sent;
            synchronized (this) {
                sent = requests.get();
                if (!connected) {
                    return;
                }
            }
            sent.forEach(pending -> Pending.await(pending.answer));
        } catch (WaypostException e) {
            if (!HUB_AWAY.contains(e.code()) && !Reconnector.isFinal(e)) {
                throw e;
            }
        }
    }

    synchronized void disconnected(WaypostException cause) {
        connected = false;
        lose(standing -> true, cause.code(), cause.getMessage());
    }

    /** Takes note that the hub has forgotten some. */
    synchronized void lose(Predicate<Standing> which, ErrorCode code, String reason) {
        for (Standing standing : open) {
            if (standing.state == Standing.State.ACTIVE && which.test(standing)) {
                standing.state = Standing.State.LOST;
                standing.lost();
                standing.queue.openGap(code, reason, false);
                lost.add(standing);
            }
        }
    }

    /** Puts them ahead of whatever was sent during the outage, so that the client hears that too. */
    synchronized void connected(@Nullable String shedFor) {
        connected = true;
        if (shedFor != null) {
            queues.values().forEach(queue -> queue.openGap(ErrorCode.TOO_SLOW, shedFor, true));
        }
        restore(List.copyOf(lost));
    }

    /** Each is asked for alone, so that one which is no longer allowed does not hold up the others. */
    synchronized void restore() {
        if (!connected) {
            return;
        }
        long retries = hopeful ? Long.MAX_VALUE : RETRIES;
        hopeful = false;
        restore(Stream.concat(
                        lost.stream().filter(standing -> !standing.refusalReported),
                        lost.stream()
                                .filter(standing -> standing.refusalReported)
                                .limit(retries))
                .toList());
    }

    private void restore(List<Standing> due) {
        for (Standing standing : due) {
            lost.remove(standing);
            standing.state = Standing.State.RESTORING;
            standing.queue.restoring++;
        }
        due.forEach(
                standing -> standing.askAgain().answer.whenComplete((answer, failure) -> restored(standing, failure)));
    }

    private synchronized void restored(Standing standing, @Nullable Throwable failure) {
        ListenerQueue queue = standing.queue;
        queue.restoring--;
        if (standing.closed) {
            return;
        }
        if (failure == null) {
            activate(standing);
            standing.restored();
            if (standing.refusalReported) {
                standing.refusalReported = false;
                queue.lastRefusal = "";
                queue.recovering |= standing instanceof ClientSubscription;
                hopeful = true;
            }
            if (queue.restoring == 0) {
                tellRecovery(queue);
                queue.closeGap();
            }
            return;
        }
        standing.state = Standing.State.LOST;
        lost.add(standing);
        WaypostException refusal = WaypostException.from(failure, ErrorCode.FAILED);
        if (connected && !standing.refusalReported) {
            standing.refusalReported = true;
            String reason = "Cannot start again yet. " + refusal.getMessage();
            if (!reason.equals(queue.lastRefusal)) {
                queue.lastRefusal = reason;
                queue.report(new Gap(refusal.code(), reason, OptionalLong.empty(), false));
            }
        }
        if (connected && queue.restoring == 0) {
            tellRecovery(queue);
        }
    }

    /** A refusal is told at once. Whoever reloads after a gap needs another, once messages flow. */
    private static void tellRecovery(ListenerQueue queue) {
        if (queue.recovering) {
            queue.recovering = false;
            queue.openGap(ErrorCode.UNAVAILABLE, "The hub has taken the subscription again.", false);
            queue.closeGap();
        }
    }

    /** Takes a notice that is about one inbox. */
    synchronized void notice(String name, Message notice) {
        ListenerQueue queue = queues.get((int) notice.integer("inbox"));
        String reason = Printable.escape(notice.string("reason"));
        if (queue == null) {
            return;
        }
        if (name.equals(Names.SKIPPED)) {
            OptionalLong count = notice.has("count") ? OptionalLong.of(notice.integer("count")) : OptionalLong.empty();
            queue.report(new Gap(ErrorCode.of((int) notice.integer("code")), reason, count, false));
            return;
        }
        Predicate<Standing> concerned = standing -> standing.queue.equals(queue);
        open.stream()
                .filter(concerned)
                .forEach(standing -> standing.lostBeforeAnswer = standing.state != Standing.State.ACTIVE);
        lose(concerned, ErrorCode.of((int) notice.integer("code")), reason);
    }

    /** Nobody knows which listeners the lost messages were for, unless there is only one. */
    synchronized void lostDatagrams(long messages) {
        List<ListenerQueue> live = open.stream()
                .filter(standing -> standing instanceof ClientSubscription || standing instanceof ClientListening)
                .map(standing -> standing.queue)
                .distinct()
                .toList();
        Gap gap = new Gap(
                ErrorCode.DISCONNECTED,
                "%d messages for this client were lost in datagrams.".formatted(messages),
                live.size() == 1 ? OptionalLong.of(messages) : OptionalLong.empty(),
                false);
        live.forEach(queue -> queue.report(gap));
    }

    synchronized boolean isEmpty() {
        return open.isEmpty();
    }

    /** If the client did not choose to close, listeners still get what is queued, and then the reason. */
    synchronized void close(@Nullable WaypostException cause) {
        connected = false;
        if (cause == null) {
            List.copyOf(open).forEach(this::forget);
        } else {
            queues.values()
                    .forEach(queue ->
                            queue.report(new Gap(cause.code(), cause.getMessage(), OptionalLong.empty(), true)));
        }
    }
}
