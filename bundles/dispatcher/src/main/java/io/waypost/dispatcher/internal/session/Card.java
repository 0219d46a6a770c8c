package io.waypost.dispatcher.internal.session;

import io.waypost.dispatcher.Session;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.peer.Located;
import io.waypost.peer.PeerInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * A client under one name, as presence shows it.
 *
 * @param hubs those on the way to it, from this one to its own
 */
record Card(Sender who, Message attributes, Supplier<List<String>> hubs) {

    static Card of(HubSession session) {
        Sender who = session.sender();
        return new Card(who, session.attributes(), () -> List.of(who.hub()));
    }

    boolean isLocal() {
        return Located.parse(who.name()).isEmpty();
    }

    PeerInfo seenBy(Session viewer) {
        List<String> route = new ArrayList<>(hubs.get());
        route.add(0, viewer.address());
        route.add(who.address());
        return seenAlong(List.copyOf(route));
    }

    PeerInfo seenAlong(List<String> route) {
        return new PeerInfo(who.address(), who.name(), who.user(), attributes, route);
    }
}
