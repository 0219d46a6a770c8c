package io.waypost.broker.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.Crossing;
import io.waypost.broker.Keeper;
import io.waypost.broker.Publication;
import io.waypost.broker.RequestAuthorizer;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.Request;
import io.waypost.filter.Content;
import io.waypost.message.Envelope;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Routes publications. Without hooks it works on the reading thread, in the read buffer, and allocates nothing.
 *
 * <pre>
 * PUBLISH = id:varint  topic:text  message
 * </pre>
 */
final class Publishing {

    /** Hands one inbox its copy of a publication. */
    private interface Conversion {

        /** Returns the topic and message as this client is to get them, or null if it is to get nothing. */
        byte @Nullable [] forClient(Client receiver);
    }

    private final Registry registry;
    private final Keeping keeping;
    private final Retained retained;
    private volatile boolean echo;

    Publishing(Registry registry, Keeping keeping, Retained retained) {
        this.retained = retained;
        this.registry = registry;
        this.keeping = keeping;
    }

    void setEcho(boolean enabled) {
        echo = enabled;
    }

    /** Whether its own client's publications take that route. */
    boolean echoes(Route route) {
        return route.echo && echo;
    }

    boolean publish(Request request, ByteReader frame, Hooks hooks) {
        if (hooks.seePublications() && !request.isOffloaded()) {
            return false;
        }
        Client sender = registry.clientOf(request.session());
        // Not a finally: after the error that abandons a call, the next request may already be using the matches.
        boolean handled;
        try {
            handled = publish(request, frame, hooks, sender);
        } catch (RuntimeException e) {
            sender.matches.clear();
            throw e;
        }
        sender.matches.clear();
        return handled;
    }

    private boolean publish(Request request, ByteReader frame, Hooks hooks, Client sender) {
        byte[] bytes = frame.array();
        int from = frame.position();
        int topicStart = frame.skipSized();
        int messageStart = frame.position();
        TopicName.checkLength(messageStart - topicStart, request.maxTopicBytes());
        sender.lastTopic.checkAllowed(sender.session, bytes, topicStart, messageStart);
        request.messageLimits().check(frame);

        int end = frame.limit();
        int flags = Envelope.flagsAt(frame, bytes, messageStart);
        if ((flags & Envelope.RECALLED) != 0) {
            throw ErrorCode.INVALID.because("Only the hub may mark a message as recalled.");
        }
        // A copy here would go stale whenever this hub did not want the topic.
        boolean retains = (flags & Envelope.RETAIN) != 0 && !sender.isHub;
        if (retains && !retained.prepare(request.isOffloaded())) {
            return false;
        }
        if (!hooks.seePublications()) {
            return route(request, sender, bytes, from, end, retains, null);
        }
        String name = sender.matches.topic.toString();
        Message message =
                consult(request, hooks, sender, name, Message.readChecked(frame.wrap(bytes, messageStart, end), null));
        byte[] plain = payload(name, message);

        return route(
                request, sender, plain, 0, plain.length, retains, conversion(request, hooks, name, message, plain));
    }

    static WaypostException reserved(String name) {
        return ErrorCode.INVALID.because(
                "Topics that start with $ are reserved, and %s does.".formatted(Printable.quote(name)));
    }

    /** Returns false, having done nothing, if filters need more time than it has. */
    @SuppressWarnings("ReferenceEquality") // OFFLOAD is a marker.
    private boolean route(
            Request request,
            Client sender,
            byte[] bytes,
            int from,
            int to,
            boolean retains,
            @Nullable Conversion conversion) {
        Matches matches = sender.matches;
        matches.find(registry.index);
        if (!matches.findFiltered(registry.engines.current(), bytes, from, to, !request.isOffloaded())) {
            return false;
        }
        Keeper.Claim claim = keeping.claim(request, matches.topic, bytes, from, to);
        if (claim == Keeper.Claim.OFFLOAD) {
            return false;
        }
        Retained.Kept kept = retains ? admit(sender, bytes, from, to) : null;
        Crossing crossing = registry.crossing();
        // Its own hub has sent it to all that want it.
        int hubs = crossing == null || sender.isHub ? 0 : crossing.send(request, matches.topic, bytes, from, to);
        if (hubs == Crossing.OFFLOAD) {
            return false;
        }
        if (!retains) {
            claim.settle(request, hubs + deliver(request, sender, bytes, from, to, conversion));
            return true;
        }
        CompletableFuture<Boolean> written = retained.set(matches.topic.toString(), kept);
        // Whoever has subscribed since the first look may have been given the message that this one replaces.
        matches.find(registry.index);
        matches.findFiltered(registry.engines.current(), bytes, from, to, false);
        Joint answer = new Joint(request);
        claim.settle(answer, hubs + deliver(request, sender, bytes, from, to, conversion));
        retained.answerAfter(written, answer);
        return true;
    }

    private Retained.@Nullable Kept admit(Client sender, byte[] bytes, int from, int to) {
        ByteReader in = new ByteReader().wrap(bytes, from, to);
        return retained.admit(in.readText(), sender.session.sender(), Message.readChecked(in, null));
    }

    /** Returns how many clients it reached. */
    private int deliver(
            Request request, Client sender, byte[] bytes, int from, int to, @Nullable Conversion conversion) {
        Matches matches = sender.matches;
        Route[] routes = matches.routes;
        int total = matches.count;
        int[] ids = matches.ids();
        int receivers = 0;
        Client lastReached = null;
        int next = 0;
        int filtered = 0;
        while (next < total) {
            Route first = routes[next];
            boolean reached = false;
            int count = 0;
            for (; next < total && routes[next].order == first.order; next++) {
                Route route = routes[next];
                int id = route.id == Route.IN_INDEX ? matches.filteredId(filtered++) : route.id;
                if ((route.client != sender || echoes(route)) && route.mayRead(matches.topic) && !route.skips(id)) {
                    if (route.tracker == null) {
                        ids[count++] = id;
                    } else {
                        reached |= conversion == null
                                ? Sequences.offer(
                                        request, route, id, matches.content(), matches::event, bytes, from, to)
                                : offerConverted(request, route, id, matches.content(), conversion);
                    }
                }
            }
            reached |= count > 0
                    && (conversion == null
                            ? request.deliver(first.inbox, ids, count, bytes, from, to)
                            : deliverConverted(request, first, ids, count, conversion));
            if (reached && first.client != lastReached) {
                lastReached = first.client;
                receivers++;
            }
        }
        return receivers;
    }

    private static boolean deliverConverted(Request request, Route to, int[] ids, int count, Conversion conversion) {
        byte[] payload = conversion.forClient(to.client);
        return payload != null && request.deliver(to.inbox, ids, count, payload, 0, payload.length);
    }

    private static boolean offerConverted(Request request, Route to, int id, Content content, Conversion conversion) {
        byte[] payload = conversion.forClient(to.client);
        return payload != null && Sequences.offer(request, to, id, content, Supplier::get, payload, 0, payload.length);
    }

    /** Returns the message as the hub and its filters see it. */
    private static Message consult(Request request, Hooks hooks, Client sender, String topic, Message sent) {
        Message message = hooks.serializerOf(request, sender)
                .map(serializer ->
                        request.callOut("The body serializer", () -> sent.withBody(serializer.fromClient(sent.body()))))
                .orElse(sent);
        hooks.authorize(request, new RequestAuthorizer.Publish(topic, message));
        hooks.inspect(request, new Publication(sender.session, topic, message));
        return message;
    }

    private static Conversion conversion(Request request, Hooks hooks, String topic, Message message, byte[] plain) {
        return receiver -> {
            try {
                return hooks.serializerOf(request, receiver)
                        .map(serializer -> request.callOut(
                                "A body serializer",
                                () -> payload(topic, message.withBody(serializer.toClient(message.body())))))
                        .orElse(plain);
            } catch (WaypostException e) {
                receiver.session.disconnect(ErrorCode.FAILED.because(
                        "A message could not be converted for this client. " + e.getMessage()));
                return null;
            }
        };
    }

    private static byte[] payload(String topic, Message message) {
        ByteWriter out = new ByteWriter().writeText(topic);
        message.writeTo(out);
        return out.toArray();
    }
}
