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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/** Makes and ends one client's subscriptions. Any thread may call it. */
final class Subscriptions {

    /** Keeps a request far below the smallest frame that a hub may be set to take. */
    private static final int IDS_A_REQUEST = 10_000;

    private final SendQueue requests;
    private final Standings standings;
    private final Map<Integer, ClientSubscription> byId = new ConcurrentHashMap<>();

    /** Both guarded by {@link Standings}. */
    private final IdentityHashMap<Listener, ListenerQueue> byListener = new IdentityHashMap<>(2);

    private int lastId;

    Subscriptions(SendQueue requests, Standings standings) {
        this.requests = requests;
        this.standings = standings;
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
                standings.establish(part, () -> ask(part, false));
                atHub = true;
            }
            return List.copyOf(made);
        } catch (WaypostException e) {
            boolean tellHub = atHub || Standings.mayHaveArrived(e);
            standings.tellHub(() -> {
                withdraw(made, tellHub);
                return List.of();
            });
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

    private List<ClientSubscription> register(List<TopicPattern> patterns, Listener listener, int flags) {
        List<ClientSubscription> made = new ArrayList<>();
        synchronized (standings) {
            for (TopicPattern pattern : patterns) {
                ListenerQueue queue = byListener.computeIfAbsent(
                        listener, none -> standings.newQueue(new DeliveryReader(listener, byId::get)));
                ClientSubscription subscription = new ClientSubscription(this, ++lastId, pattern, queue, flags);
                standings.add(subscription);
                byId.put(subscription.id, subscription);
                made.add(subscription);
            }
        }
        return made;
    }

    Pending ask(List<ClientSubscription> part, boolean urgent) {
        ClientSubscription first = part.get(0);
        ByteWriter payload = new ByteWriter()
                .writeVarint(first.queue.id)
                .writeByte(first.flags)
                .writeVarint(part.size());
        part.forEach(subscription -> payload.writeVarint(subscription.id).writeText(subscription.pattern()));
        return requests.request(Frames.SUBSCRIBE, payload, urgent);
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
        byId.remove(subscription.id);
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

    void brokerStopped() {
        standings.lose(ClientSubscription.class::isInstance, ErrorCode.UNAVAILABLE, "The hub's broker was stopped.");
        standings.restore();
    }
}
