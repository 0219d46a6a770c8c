package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Gap;
import io.waypost.client.Listener;
import io.waypost.client.SequenceListener;
import io.waypost.client.SubscribeOption;
import io.waypost.client.Subscription;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Makes and ends one client's subscriptions. Any thread may call it. */
final class Subscriptions {

    /** Keeps a request far below the smallest frame that a hub may be set to take. */
    private static final int IDS_A_REQUEST = 10_000;

    /** The hub compiles a request's filters before it takes any, and holds up this client's other requests meanwhile. */
    private static final int BYTES_A_REQUEST = 1 << 20;

    private final SendQueue requests;
    private final Calls calls;
    private final Standings standings;
    private final Supplier<Optional<String>> address;
    private final SubscriptionTable byId = new SubscriptionTable();

    /** Guarded by {@link Standings}. */
    private final IdentityHashMap<Object, ListenerQueue> byListener = new IdentityHashMap<>(2);

    Subscriptions(SendQueue requests, Calls calls, Standings standings, Supplier<Optional<String>> address) {
        this.address = address;
        this.calls = calls;
        this.requests = requests;
        this.standings = standings;
    }

    List<ClientSubscription> all() {
        return byId.stream()
                .sorted(Comparator.comparingInt(subscription -> subscription.id))
                .toList();
    }

    /** Takes a {@link Listener}, or for a sequence a {@link SequenceListener}. */
    List<Subscription> subscribe(List<Wanted> wanted, Object listener, List<SubscribeOption> options) {
        List<ClientSubscription> made =
                register(wanted, listener, options.contains(SubscribeOption.NO_ECHO) ? Frames.NO_ECHO : 0);
        int done = 0;
        try {
            while (done < made.size()) {
                done += establishSome(made.subList(done, made.size()));
            }
            return List.copyOf(made);
        } catch (WaypostException e) {
            boolean tellHub = done > 0 || Standings.mayHaveArrived(e);
            standings.tellHub(() -> {
                withdraw(made, tellHub);
                return List.of();
            });
            throw e;
        }
    }

    /** Blocks until the hub has as many from the start as fit one request, and returns how many that is. */
    private int establishSome(List<ClientSubscription> waiting) {
        int room = Math.min(BYTES_A_REQUEST, calls.limits().bytes());
        ByteWriter encoded = new ByteWriter();
        int count = 0;
        for (ClientSubscription subscription : waiting) {
            byte[] next = subscription.encode();
            if (count > 0 && encoded.size() + next.length > room) {
                break;
            }
            if (next.length > calls.limits().bytes() + Frames.BEYOND_MESSAGE / 2) {
                throw ErrorCode.LIMIT.because(
                        "A filter of %d bytes is longer than any request may be.".formatted(next.length));
            }
            encoded.write(next);
            count++;
        }
        List<ClientSubscription> part = waiting.subList(0, count);
        standings.establish(part, () -> ask(part.getFirst(), part.size(), encoded.toArray(), false));
        return count;
    }

    private List<ClientSubscription> register(List<Wanted> wanted, Object listener, int options) {
        List<ClientSubscription> made = new ArrayList<>();
        synchronized (standings) {
            for (Wanted each : wanted) {
                ListenerQueue queue = byListener.computeIfAbsent(
                        listener, none -> standings.newQueue(new DeliveryReader(listener, byId::get)));
                ClientSubscription subscription =
                        byId.add(id -> new ClientSubscription(this, id, each, queue, options));
                standings.add(subscription);

                made.add(subscription);
            }
        }
        return made;
    }

    /** Asks for some that have the inbox and flags of the first. */
    Pending ask(ClientSubscription first, int count, byte[] encoded, boolean urgent) {
        ByteWriter payload = new ByteWriter()
                .writeVarint(first.queue.id)
                .writeByte(first.flags())
                .writeVarint(count)
                .write(encoded);
        return requests.request(Frames.SUBSCRIBE, payload, urgent);
    }

    /** Returns how many messages the hub has skipped, or 0 if it is away and so has forgotten. */
    CompletableFuture<Integer> recall(ClientSubscription subscription) {
        return calls.recall(subscription.id);
    }

    long setSuspended(ClientSubscription subscription, boolean suspended) {
        List<Pending> sent = new ArrayList<>();
        try {
            standings.tellHub(() -> {
                subscription.suspended = suspended;
                address.get()
                        .filter(connection -> !subscription.closed)
                        .ifPresent(connection -> sent.add(calls.act(
                                suspended ? Names.SUBSCRIPTION_SUSPEND : Names.SUBSCRIPTION_RESUME,
                                Message.of("subscription", subscription.id, "address", connection),
                                false)));
                return sent;
            });
        } catch (WaypostException e) {
            // Without a broker there is no such action, and the subscription is restored as it now stands.
            if (e.code() != ErrorCode.UNKNOWN_ACTION) {
                throw e;
            }
        }
        return sent.stream()
                .map(pending ->
                        pending.answer.exceptionally(failure -> Message.EMPTY).getNow(Message.EMPTY))
                .mapToLong(answer ->
                        answer instanceof Message reply && reply.has("skipped") ? reply.integer("skipped") : 0)
                .sum();
    }

    int unsubscribe(List<ClientSubscription> subscriptions) {
        int count = (int) subscriptions.stream()
                .filter(subscription -> !subscription.closed)
                .count();
        standings.tellHub(() -> withdraw(subscriptions, true));
        return count;
    }

    private List<Pending> withdraw(List<ClientSubscription> subscriptions, boolean tellHub) {
        List<ClientSubscription> open = subscriptions.stream()
                .filter(subscription -> !subscription.closed)
                .toList();
        open.forEach(standings::forget);
        List<Pending> answers = new ArrayList<>();
        for (int from = 0; tellHub && from < open.size(); from += IDS_A_REQUEST) {
            List<ClientSubscription> part = open.subList(from, Math.min(open.size(), from + IDS_A_REQUEST));
            ByteWriter payload = new ByteWriter().writeVarint(part.size());
            part.forEach(subscription -> payload.writeVarint(subscription.id));
            answers.add(requests.request(Frames.UNSUBSCRIBE, payload, false));
        }
        return answers;
    }

    void forgotten(ClientSubscription subscription) {
        byId.remove(subscription);
        if (subscription.queue.users == 0) {
            byListener.remove(subscription.queue.reader.listener());
        }
    }

    void denied(Message notice) {
        notice.list("subscriptions", Long.class).stream()
                .map(id -> byId.get(id.intValue()))
                .filter(Objects::nonNull)
                .forEach(subscription -> subscription.queue.report(new Gap(
                        ErrorCode.DENIED,
                        "This user may no longer read %s. The subscription waits for that to change."
                                .formatted(Printable.quote(subscription.pattern())),
                        OptionalLong.empty(),
                        false)));
    }

    void matchesDropped(Message notice) {
        ClientSubscription subscription = byId.get((int) notice.integer("subscription"));
        if (subscription != null) {
            String reason = "The hub dropped %d begun matches of %s. %s"
                    .formatted(
                            notice.integer("count"),
                            Printable.quote(subscription.toString()),
                            Printable.escape(notice.string("reason")));
            subscription.queue.report(new Gap(ErrorCode.LIMIT, reason, OptionalLong.empty(), false));
        }
    }

    void lost(Message notice) {
        boolean filteredOnly = notice.bool("filtered");
        standings.lose(
                standing -> standing instanceof ClientSubscription each && (!filteredOnly || each.wanted.needsEngine()),
                ErrorCode.UNAVAILABLE,
                filteredOnly ? "The hub's filter engine was stopped." : "The hub's broker was stopped.");
        standings.restore();
    }
}
