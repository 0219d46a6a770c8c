package io.waypost.broker.internal;

import io.waypost.broker.BodySerializer;
import io.waypost.broker.BodySerializerProvider;
import io.waypost.broker.Crossing;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Principal;
import io.waypost.wire.Frames;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What the broker keeps for one session. */
final class Client {

    /** The serializer that one set of providers chose. */
    record Choice(List<BodySerializerProvider> providers, Optional<BodySerializer> serializer) {}

    final Session session;

    /** Whether it is the envoy of another hub. */
    final boolean isHub;

    /** By id. Guarded by this client's lock. */
    final Map<Integer, Entry> entries = new LinkedHashMap<>();

    /** Used by the session's own requests, which come one at a time. */
    final Matches matches = new Matches();

    final LastTopic lastTopic = new LastTopic(matches.topic);

    /** The report that another hub is in the middle of. Used likewise. */
    @Nullable
    MissedReport missed;

    /** Used likewise. */
    Recalling.Progress recalled = Recalling.Progress.NONE;

    /** The crossing that has been told of its subscriptions. Guarded by this client's lock. */
    @Nullable
    Crossing toldOf;

    volatile @Nullable Choice choice;

    private final Map<Route.Key, Route> sharedRoutes = new HashMap<>(0);

    Client(Session session) {
        this.session = session;
        this.isHub = session.principal().kind() == Principal.Kind.HUB;
    }

    /** Takes a wish whose id is not in use. */
    synchronized Entry add(Wish wish, int inbox, int flags) {
        Route.Key key = new Route.Key(inbox, wish.pattern(), (flags & Frames.NO_ECHO) == 0);
        Condition condition = wish.condition();
        Route route;
        if (condition == null) {
            route = new Route(this, key, wish.id(), null);
        } else if (condition.tracker() != null) {
            route = new Route(this, key, Route.IN_INDEX, condition.tracker());
        } else {
            route = sharedRoutes.computeIfAbsent(key, none -> new Route(this, key, Route.IN_INDEX, null));
        }
        route.users++;
        route.setSuspended(wish.id(), (flags & Frames.SUSPENDED) != 0);
        Entry entry = new Entry(wish.id(), route, condition);
        entries.put(wish.id(), entry);
        return entry;
    }

    /** Takes an entry that has left the indexes, and returns whether it was the last on its route. */
    synchronized boolean leave(Entry entry) {
        Route route = entry.route();
        route.setSuspended(entry.id(), false);
        if (--route.users == 0) {
            sharedRoutes.remove(route.key, route);
        }
        return route.users == 0;
    }

    /** Returns how many messages it has skipped, which is none if there is no such subscription. */
    synchronized long setSuspended(long id, boolean suspended) {
        Entry entry = id == (int) id ? entries.get((int) id) : null;
        return entry == null ? 0 : entry.route().setSuspended(entry.id(), suspended);
    }

    /** Its place among the clients, if it has a subscription. */
    synchronized OptionalLong order() {
        return entries.values().stream().mapToLong(entry -> entry.route().order).findFirst();
    }

    synchronized Optional<Entry> entry(int id) {
        return Optional.ofNullable(entries.get(id));
    }

    synchronized List<Entry> snapshot() {
        return List.copyOf(entries.values());
    }
}
