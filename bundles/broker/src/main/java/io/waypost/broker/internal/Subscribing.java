package io.waypost.broker.internal;

import io.waypost.ErrorCode;
import io.waypost.broker.RequestAuthorizer;
import io.waypost.broker.SubscriptionListener;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.message.Message;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;

/**
 * Starts and ends subscriptions, whose ids and inboxes the client chooses.
 *
 * <pre>
 * SUBSCRIBE   = id:varint  inbox:varint  flags:u8  count:varint { subscription }        see WishReader
 * UNSUBSCRIBE = id:varint  count:varint { subscription:varint }
 * </pre>
 */
final class Subscribing {

    /** A longer request is many subscriptions, and too much work for an I/O thread. */
    private static final int LONGEST_INLINE = 2048;

    private static final int LAYOUTS = Frames.FILTERED | Frames.SEQUENCE;
    private static final int KNOWN_FLAGS = LAYOUTS | Frames.NO_ECHO | Frames.SUSPENDED;

    private final Registry registry;

    Subscribing(Registry registry) {
        this.registry = registry;
    }

    private static boolean needsOffloading(Request request, ByteReader frame, Hooks hooks) {
        return !request.isOffloaded() && (hooks.seeSubscriptions() || frame.remaining() > LONGEST_INLINE);
    }

    boolean subscribe(Request request, ByteReader frame, Hooks hooks) {
        if (needsOffloading(request, frame, hooks)) {
            return false;
        }
        Session session = request.session();
        int inbox = frame.readVarint();
        int flags = frame.readByte();
        if ((flags & ~KNOWN_FLAGS) != 0 || (flags & LAYOUTS) == LAYOUTS) {
            throw ErrorCode.INVALID.because("This hub does not know the subscription flags %d.".formatted(flags));
        }
        Collection<Wish> wishes = new WishReader(request, frame, flags, registry).read();
        hooks.authorize(
                request,
                new RequestAuthorizer.Subscribe(
                        wishes.stream().map(Wish::pattern).toList()));
        Client client = registry.clientOf(session);
        List<TopicPattern> added = registry.add(client, inbox, flags, wishes);
        tell(request, hooks, added, (listener, pattern) -> listener.subscribed(session, pattern));
        // The notice that a stop sent may have come before the confirmation, when it meant nothing to the client.
        if (registry.isClosed() || !wishes.stream().allMatch(wish -> registry.serves(client, wish.id()))) {
            tellLost(session, !registry.isClosed());
        }
        return true;
    }

    static void tellLost(Session session, boolean filteredOnly) {
        session.notice(Names.SUBSCRIPTIONS_LOST, Message.of("filtered", filteredOnly));
    }

    boolean unsubscribe(Request request, ByteReader frame, Hooks hooks) {
        if (needsOffloading(request, frame, hooks)) {
            return false;
        }
        Session session = request.session();
        Client client = registry.clientOf(session);
        Map<Integer, TopicPattern> named = new LinkedHashMap<>();
        synchronized (client) {
            for (int left = frame.readVarint(); left > 0; left--) {
                Entry entry = client.entries.get(frame.readVarint());
                if (entry != null) {
                    named.put(entry.id(), entry.pattern());
                }
            }
        }
        hooks.authorize(request, new RequestAuthorizer.Unsubscribe(List.copyOf(named.values())));
        tell(
                request,
                hooks,
                registry.remove(client, named.keySet()),
                (listener, pattern) -> listener.unsubscribed(session, pattern));
        return true;
    }

    private static void tell(
            Request request,
            Hooks hooks,
            List<TopicPattern> patterns,
            BiConsumer<SubscriptionListener, TopicPattern> event) {
        if (!hooks.listeners().isEmpty()) {
            request.callOut("A subscription listener", Executors.callable(() -> hooks.tell(patterns, event)));
        }
        request.confirm(patterns.size());
    }

    /** Subscriptions outlast their permission, and get messages again if it comes back. Their client is told. */
    void review(Client client) {
        List<Integer> denied;
        synchronized (client) {
            Permissions permissions = client.session.permissions();
            Map<Route, Boolean> verdicts = new HashMap<>();
            denied = client.entries.values().stream()
                    .filter(entry -> verdicts.computeIfAbsent(entry.route(), route -> route.review(permissions)))
                    .map(Entry::id)
                    .toList();
        }
        if (!denied.isEmpty()) {
            client.session.notice(Names.SUBSCRIPTIONS_DENIED, Message.of("subscriptions", denied));
        }
    }
}
