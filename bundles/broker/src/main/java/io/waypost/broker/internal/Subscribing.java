package io.waypost.broker.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.broker.RequestAuthorizer;
import io.waypost.broker.SubscriptionListener;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.message.Message;
import io.waypost.text.Utf8;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;

/**
 * Starts and ends subscriptions, whose ids and inboxes the client chooses.
 *
 * <pre>
 * SUBSCRIBE   = id:varint  inbox:varint  flags:u8  count:varint { subscription:varint  pattern:text }
 * UNSUBSCRIBE = id:varint  count:varint { subscription:varint }
 * </pre>
 */
final class Subscribing {

    /** A longer request is many subscriptions, and too much work for an I/O thread. */
    private static final int LONGEST_INLINE = 2048;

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
        if ((flags & ~Frames.NO_ECHO) != 0) {
            throw ErrorCode.INVALID.because("This hub does not know the subscription flags %d.".formatted(flags));
        }
        Map<Integer, TopicPattern> patterns = new LinkedHashMap<>();
        for (int left = readCount(frame); left > 0; left--) {
            patterns.put(frame.readVarint(), readPattern(request, frame));
        }
        hooks.authorize(request, new RequestAuthorizer.Subscribe(List.copyOf(patterns.values())));
        List<TopicPattern> added = registry.add(registry.clientOf(session), inbox, flags != Frames.NO_ECHO, patterns);
        tell(request, hooks, added, (listener, pattern) -> listener.subscribed(session, pattern));
        if (registry.isClosed()) {
            // The notice that closing sent may have come before the confirmation, when it meant nothing to the client.
            session.notice(Names.SUBSCRIPTIONS_LOST, Message.EMPTY);
        }
        return true;
    }

    private int readCount(ByteReader frame) {
        int count = frame.readVarint();
        registry.checkCount(count);
        return count;
    }

    private static TopicPattern readPattern(Request request, ByteReader frame) {
        byte[] bytes = frame.readSized();
        TopicName.checkLength(bytes.length, request.maxTopicBytes());
        if (!Utf8.isValid(bytes, 0, bytes.length)) {
            throw ErrorCode.INVALID.because("A topic pattern is not UTF-8.");
        }
        TopicPattern pattern = new TopicPattern(new String(bytes, UTF_8));
        if (pattern.text().startsWith("$")) {
            throw Publishing.reserved(pattern.text());
        }
        if (request.session().permissions().reach(Operation.SUBSCRIBE, pattern) == Permissions.Reach.NONE) {
            throw Operation.SUBSCRIBE.denial(request.session().principal(), pattern.text());
        }
        return pattern;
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
                    named.put(entry.id, entry.pattern);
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
        List<Integer> denied = new ArrayList<>();
        synchronized (client) {
            Permissions permissions = client.session.permissions();
            for (Entry entry : client.entries.values()) {
                if (entry.review(permissions)) {
                    denied.add(entry.id);
                }
            }
        }
        if (!denied.isEmpty()) {
            client.session.notice(Names.SUBSCRIPTIONS_DENIED, Message.of("subscriptions", denied));
        }
    }
}
