package io.waypost.queue.internal.engine;

import static java.util.Objects.requireNonNull;

import io.waypost.WaypostException;
import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queued.QueueSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The consumers of all queues, by client and inbox. */
public final class Takers {

    private final Catalog catalog;
    private final Map<Object, Map<Integer, Taker>> byClient = new HashMap<>();

    Takers(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Returns how many messages it has been given at once. One that has the same inbox is replaced. */
    public int add(Object client, int inbox, Name name, Caller caller, Terms terms, Recipient recipient) {
        return add(
                        client,
                        inbox,
                        caller,
                        terms,
                        recipient,
                        () -> catalog.open(
                                catalog.open(name, caller, QueueSettings.DEFAULTS), terms.group(), caller.user()))
                .leaseCount();
    }

    Taker add(Object client, int inbox, Caller caller, Terms terms, Recipient recipient, Supplier<Group> opening) {
        remove(client, inbox);
        long weight = Catalog.weightOf(terms.selector().text());
        catalog.checkRoom(caller.user(), weight);
        Group group = opening.get();
        group.rota.checkJoin(terms.ordered());
        Taker taker = new Taker(group, terms, recipient, () -> {
            forget(client, inbox);
            catalog.charge(caller.user(), -weight);
        });
        byClient.computeIfAbsent(client, none -> new HashMap<>()).put(inbox, taker);
        catalog.charge(caller.user(), weight);
        taker.askForMore();
        catalog.round.breathe();
        group.rota.serve();
        return taker;
    }

    private void forget(Object client, int inbox) {
        Map<Integer, Taker> own = requireNonNull(byClient.get(client));
        own.remove(inbox);
        if (own.isEmpty()) {
            byClient.remove(client);
        }
    }

    private Map<Integer, Taker> of(Object client) {
        return byClient.getOrDefault(client, Map.of());
    }

    /** Returns whether there was one. */
    public boolean remove(Object client, int inbox) {
        Taker taker = of(client).get(inbox);
        if (taker != null) {
            taker.end(Taker.Ending.LEFT);
        }
        return taker != null;
    }

    /** {@code excused} is whether it is the hub's doing. */
    public void lose(Object client, boolean excused) {
        List.copyOf(of(client).values())
                .forEach(taker -> taker.end(excused ? Taker.Ending.EXCUSED : Taker.Ending.LOST));
    }

    public void hear(Object client, List<Settlement> settlements) {
        Map<Integer, Taker> own = of(client);
        Taker taker = null;
        int inbox = -1;
        for (Settlement said : settlements) {
            if (said.inbox() != inbox) {
                inbox = said.inbox();
                taker = own.get(inbox);
                Optional.ofNullable(taker).ifPresent(Taker::askForMore);
            }
            if (taker != null) {
                taker.hear(said);
            }
        }
    }

    int count() {
        return byClient.values().stream().mapToInt(Map::size).sum();
    }

    /** Tells each to ask again, and changes nothing. */
    void abandon(WaypostException reason) {
        byClient.values().forEach(own -> own.values().forEach(taker -> taker.recipient.end(reason, false)));
    }
}
