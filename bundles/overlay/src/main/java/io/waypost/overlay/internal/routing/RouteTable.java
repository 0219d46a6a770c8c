package io.waypost.overlay.internal.routing;

import static java.util.Objects.requireNonNull;

import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A distance vector that never loops, by the rule of DSDV and Babel (RFC 8966): a hub takes a neighbour's route only if its
 * sequence is newer than any that the hub has announced, or the same and its distance shorter. Such a route cannot lead
 * back through the hub, so a lost node's routes vanish at once and are not counted up.
 *
 * <p>Where the rule bars a better route, the hub asks for a newer sequence. That request spreads with the adverts until the
 * node hears it. Links lose nothing, so only changes are announced. For one thread at a time.
 *
 * @param <L> a link
 */
public final class RouteTable<L> {

    /** The most routes that a neighbour may offer. */
    public static final int MOST_HUBS = 1000;

    /** So that a link which may speak for one name cannot take the room of all others. */
    private static final int MOST_EPOCHS = 3;

    /** What was announced of a node is kept for so long after its last route, far longer than an advert travels. */
    private static final int MEMORY_TICKS = Ticker.ticks(Duration.ofMinutes(1));

    /** A node, and the way to it. */
    public record Route<L>(Node node, L link, long distance) {}

    private final class Entry {

        final Node node;
        final Map<L, Advert> offers = new LinkedHashMap<>(4);

        /** The newest sequence that this hub has announced, and the shortest distance under it. */
        long bestSequence = -1;

        long bestDistance = Advert.NO_ROUTE;
        long newestHeard;
        long wanted;
        int idleTicks;

        @Nullable
        L link;

        Advert announced;

        Entry(Node node) {
            this.node = node;
            this.announced = new Advert(node, 0, Advert.NO_ROUTE, 0);
        }

        /** No neighbour still relies on what was announced, so a false sequence need bar the true ones no longer. */
        void forget() {
            bestSequence = -1;
            bestDistance = Advert.NO_ROUTE;
            newestHeard =
                    offers.values().stream().mapToLong(Advert::sequence).max().orElse(0);
            wanted = 0;
            idleTicks = 0;
            announced = new Advert(node, 0, Advert.NO_ROUTE, 0);
        }

        boolean isSafe(Advert offer) {
            return offer.sequence() > bestSequence
                    || (offer.sequence() == bestSequence && offer.distance() < bestDistance);
        }
    }

    private final Node self;
    private final Map<L, Integer> costs = new HashMap<>();

    private final NavigableMap<Node, Entry> entries = new TreeMap<>();
    private final Set<Entry> stale = new LinkedHashSet<>();
    private long sequence;
    private int routeCount;

    private boolean raiseWanted;
    private boolean raisedThisTick;

    public RouteTable(Node self) {
        this.self = self;
    }

    public void link(L link, int cost) {
        costs.put(link, cost);
    }

    public void unlink(L link) {
        costs.remove(link);

        entries.values().stream()
                .filter(entry -> entry.offers.remove(link) != null)
                .forEach(stale::add);
    }

    public void hear(L link, Advert advert) {
        if (advert.node().equals(self)) {
            raiseWanted |= advert.wanted() > sequence;
            return;
        }
        Entry entry =
                advert.isRoute() ? entries.computeIfAbsent(advert.node(), Entry::new) : entries.get(advert.node());
        if (entry == null) {
            return;
        }
        entry.offers.compute(link, (same, old) -> advert.isRoute() ? advert : null);
        entry.newestHeard = Math.max(entry.newestHeard, advert.isRoute() ? advert.sequence() : 0);
        entry.wanted = Math.max(entry.wanted, Math.min(advert.wanted(), entry.newestHeard + 1));
        stale.add(entry);
    }

    /** Chooses routes anew after what has been heard, and returns what the neighbours must be told. */
    public List<Advert> settle() {
        List<Advert> news = new ArrayList<>();
        // Each raise is told to the whole overlay, so there is at most one in a tick.
        if (raiseWanted && !raisedThisTick) {
            raiseWanted = false;
            raisedThisTick = true;
            sequence++;
            news.add(own());
        }
        for (Entry entry : stale) {
            Advert before = entry.announced;
            L linkBefore = entry.link;
            choose(entry);
            if (!entry.announced.equals(before) || !Objects.equals(entry.link, linkBefore)) {
                news.add(entry.announced);
            }
        }
        stale.clear();
        return news;
    }

    private void choose(Entry entry) {
        L chosen = null;
        long distance = Advert.NO_ROUTE;
        long barred = Advert.NO_ROUTE;
        boolean hasRoom =
                entry.link != null || (!isFull() && routesTo(entry.node.name()).size() < MOST_EPOCHS);
        for (Map.Entry<L, Advert> offer : (hasRoom ? entry.offers : Map.<L, Advert>of()).entrySet()) {
            long through = offer.getValue().distance() + requireNonNull(costs.get(offer.getKey()));
            if (!entry.isSafe(offer.getValue())) {
                // One with an older sequence is about to be replaced anyway.
                barred = offer.getValue().sequence() == entry.bestSequence ? Math.min(barred, through) : barred;
            } else if (through < distance
                    || (chosen != null && through == distance && offer.getKey().equals(entry.link))) {
                chosen = offer.getKey();
                distance = through;
            }
        }
        long chosenSequence = chosen == null
                ? entry.announced.sequence()
                : requireNonNull(entry.offers.get(chosen)).sequence();
        if (chosen != null && chosenSequence > entry.bestSequence) {
            entry.bestSequence = chosenSequence;
            entry.bestDistance = distance;
        } else {
            entry.bestDistance = Math.min(entry.bestDistance, distance);
            if (barred < distance) {
                entry.wanted = Math.max(entry.wanted, entry.bestSequence + 1);
            }
        }
        routeCount += (chosen == null ? 0 : 1) - (entry.link == null ? 0 : 1);
        entry.link = chosen;
        entry.announced =
                new Advert(entry.node, chosenSequence, distance, entry.wanted > chosenSequence ? entry.wanted : 0);
    }

    /** Whether it takes no further hub, so that it never offers a neighbour more than that may take. */
    public boolean isFull() {
        return routeCount >= MOST_HUBS - 1;
    }

    private Advert own() {
        return new Advert(self, sequence, 0, 0);
    }

    /** All that a new neighbour must be told. */
    public List<Advert> adverts() {
        return Stream.concat(
                        Stream.of(own()),
                        entries.values().stream()
                                .map(entry -> entry.announced)
                                .filter(advert -> advert.isRoute() || advert.wanted() > 0))
                .toList();
    }

    public Optional<Route<L>> routeTo(Node node) {
        return Optional.ofNullable(entries.get(node)).flatMap(this::routeOf);
    }

    private Optional<Route<L>> routeOf(Entry entry) {
        return Optional.ofNullable(entry.link).map(link -> new Route<>(entry.node, link, entry.announced.distance()));
    }

    /** There are several only just after a restart, or if two hubs have the name. They are sorted by epoch. */
    public List<Route<L>> routesTo(String name) {
        return entries
                .subMap(new Node(name, Long.MIN_VALUE), true, new Node(name, Long.MAX_VALUE), true)
                .values()
                .stream()
                .flatMap(entry -> routeOf(entry).stream())
                .toList();
    }

    /** It must be followed by {@link #settle}. */
    public void tick() {
        raisedThisTick = false;
        // Hubs that restart without end must not fill the heap.
        int memory = entries.size() > 4 * MOST_HUBS ? Ticker.TICKS_A_SECOND : MEMORY_TICKS;
        for (Iterator<Entry> each = entries.values().iterator(); each.hasNext(); ) {
            Entry entry = each.next();
            entry.idleTicks = entry.link == null ? entry.idleTicks + 1 : 0;
            if (entry.idleTicks > memory && !entry.offers.isEmpty()) {
                entry.forget();
            }
            if (entry.link == null && !entry.offers.isEmpty()) {
                stale.add(entry);
            } else if (entry.idleTicks > memory) {
                each.remove();
            }
        }
    }
}
