package io.waypost.dispatcher.internal.session;

import io.waypost.peer.PresenceChange;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The clients of one other hub that can be reached, by the addresses and names that they have here. Any thread may call it. */
final class FarClients {

    private final Map<String, Card> byAddress = new LinkedHashMap<>();
    private final Map<String, Integer> countByName = new HashMap<>();

    synchronized void change(PresenceChange.Kind kind, Card card) {
        Card old = byAddress.remove(card.who().address());
        if (old != null) {
            countByName.computeIfPresent(old.who().name(), (name, count) -> count == 1 ? null : count - 1);
        }
        if (kind == PresenceChange.Kind.JOINED) {
            byAddress.put(card.who().address(), card);
            countByName.merge(card.who().name(), 1, Integer::sum);
        }
    }

    synchronized List<Card> all() {
        return List.copyOf(byAddress.values());
    }

    synchronized Optional<String> nameAt(String address) {
        return Optional.ofNullable(byAddress.get(address))
                .map(card -> card.who().name());
    }

    synchronized boolean hasName(String name) {
        return countByName.containsKey(name);
    }
}
