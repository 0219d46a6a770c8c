package io.waypost.broker.internal;

import io.waypost.dispatcher.ActionCall;
import io.waypost.message.Message;
import io.waypost.wire.Excerpt;
import io.waypost.wire.Names;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists subscriptions, and lets a client suspend and resume its own. */
final class SubscriptionActions {

    private final Registry registry;

    SubscriptionActions(Registry registry) {
        this.registry = registry;
    }

    Message handle(ActionCall call) {
        return call.action().equals(Names.SUBSCRIPTION_LIST) ? list(call.request()) : suspendOrResume(call);
    }

    /** Narrows the list to a {@code client}, by name or address, or to those that a {@code topic} would reach. */
    private Message list(Message request) {
        Excerpt excerpt = Excerpt.of(request);
        Stream<Entry> found = registry.all();
        if (request.has("topic")) {
            Set<Route> routes = registry.on(request.string("topic")).collect(Collectors.toSet());
            found = found.filter(entry -> routes.contains(entry.route()));
        }
        if (request.has("client")) {
            String wanted = request.string("client");
            found = found.filter(entry -> wanted.equals(entry.session().name())
                    || wanted.equals(entry.session().address()));
        }
        return Message.of(
                "subscriptions",
                found.filter(entry -> excerpt.finds(
                                entry.session().name(),
                                entry.session().principal().user(),
                                entry.pattern().text()))
                        .limit(excerpt.count())
                        .map(Entry::describe)
                        .toList(),
                "total",
                registry.count());
    }

    /**
     * A subscription that the broker has forgotten has skipped nothing, and its client says how it stands when it asks for it
     * again. So a request that was meant for an earlier connection, by its {@code address}, is out of date.
     */
    private Message suspendOrResume(ActionCall call) {
        Message request = call.request();
        long id = request.integer("subscription");
        long skipped = registry.find(call.caller())
                .filter(client ->
                        !request.has("address") || request.string("address").equals(client.session.address()))
                .map(client -> client.setSuspended(id, call.action().equals(Names.SUBSCRIPTION_SUSPEND)))
                .orElse(0L);
        return Message.of("skipped", skipped);
    }
}
