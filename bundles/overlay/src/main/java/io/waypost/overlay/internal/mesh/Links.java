package io.waypost.overlay.internal.mesh;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.overlay.internal.routing.Advert;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.overlay.internal.routing.RouteTable;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The links that are up, and the routes that they offer. Any thread may call it. */
final class Links {

    /** Two hubs of one name that were linked at the same moment, far apart, are given so long to prove a mere restart. */
    private static final int CLASH_TICKS = 5 * Ticker.TICKS_A_SECOND;

    private final Mesh mesh;
    private final RouteTable<Neighbour> table;

    /** Those that have been sent a HELLO, and so must be told of each change. */
    private final Set<Neighbour> told = new LinkedHashSet<>();

    private final Set<Neighbour> up = new LinkedHashSet<>();

    Links(Mesh mesh) {
        this.mesh = mesh;
        this.table = new RouteTable<>(mesh.self);
    }

    void greet(Neighbour neighbour) {
        mesh.change(() -> {
            if (!neighbour.ended.isDone()) {
                told.add(neighbour);
                neighbour.sendHello(table.adverts());
                mesh.touch(neighbour.link);
            }
        });
    }

    /** Fails if the link would join two hubs of one name. */
    void admit(Neighbour neighbour, List<Advert> adverts, boolean answer) {
        mesh.change(() -> {
            mesh.checkOpen();
            Stream.concat(
                            Stream.of(requireNonNull(neighbour.node())),
                            adverts.stream().filter(Advert::isRoute).map(Advert::node))
                    .filter(node -> neighbour.gate().speaksFor(node.name()) && clashes(node))
                    .findFirst()
                    .ifPresent(node -> {
                        throw clash(node);
                    });
            if (answer) {
                greet(neighbour);
            }
            if (told.contains(neighbour)) {
                up.add(neighbour);
                table.link(neighbour, neighbour.cost());
                neighbour.judgedBy = neighbour.gate();
                hear(neighbour, adverts);
                announce();
                mesh.own.setLinks(describeForTopology());
            }
        });
    }

    private boolean clashes(Node node) {
        if (node.name().equals(mesh.self.name())) {
            return !node.equals(mesh.self);
        }
        return table.routeTo(node).isEmpty() && !table.routesTo(node.name()).isEmpty();
    }

    private static WaypostException clash(Node node) {
        return ErrorCode.AMBIGUOUS.because(
                "Two hubs are called %s, so this link would join them. Give one another name in its etc/io.waypost.dispatcher.cfg."
                        .formatted(Printable.quote(node.name())));
    }

    /** It must be followed by {@link #settle}. */
    void hear(Neighbour neighbour, List<Advert> adverts) {
        synchronized (mesh) {
            for (Advert advert : up.contains(neighbour) ? adverts : List.<Advert>of()) {
                neighbour.offers.compute(advert.node(), (node, old) -> advert.isRoute() ? advert : null);
                if (neighbour.offers.size() > RouteTable.MOST_HUBS) {
                    throw ErrorCode.LIMIT.because("An overlay may have %d hubs.".formatted(RouteTable.MOST_HUBS));
                }
                judge(neighbour, advert);
            }
        }
    }

    private void judge(Neighbour neighbour, Advert advert) {
        table.hear(neighbour, neighbour.gate().speaksFor(advert.node().name()) ? advert : advert.withoutRoute());
    }

    void remove(Neighbour neighbour) {
        mesh.change(() -> {
            told.remove(neighbour);
            if (up.remove(neighbour)) {
                table.unlink(neighbour);
                announce();
                mesh.own.setLinks(describeForTopology());
            }
        });
    }

    void settle() {
        mesh.change(this::announce);
    }

    private void announce() {
        List<Advert> news = table.settle();
        if (news.isEmpty()) {
            return;
        }
        for (Neighbour neighbour : told) {
            for (int from = 0; from < news.size(); from += RouteTable.MOST_HUBS) {
                neighbour.send(
                        Kind.ROUTES.begin(), news.subList(from, Math.min(news.size(), from + RouteTable.MOST_HUBS)));
            }
            mesh.touch(neighbour.link);
        }
        for (Advert advert : news) {
            mesh.router.setNextHop(
                    advert.node(),
                    table.routeTo(advert.node()).map(RouteTable.Route::link).orElse(null));
            if (advert.isRoute() && !advert.node().name().equals(mesh.self.name())) {
                mesh.remotes.reached(advert.node());
            }
        }
    }

    /** Under the mesh's lock. */
    List<RouteTable.Route<Neighbour>> routesTo(String name) {
        return table.routesTo(name);
    }

    /** Under the mesh's lock. */
    @SuppressWarnings("ReferenceEquality") // A change of rules replaces the object.
    void tick() {
        table.tick();
        for (Neighbour neighbour : up) {
            Gate before = requireNonNull(neighbour.judgedBy);
            Gate now = neighbour.gate();
            if (before.permissions() != now.permissions()) {
                neighbour.judgedBy = now;
                neighbour.offers.values().forEach(advert -> judge(neighbour, advert));
                if (!before.listsAll() || !now.listsAll()) {
                    mesh.own.rulesChanged();
                }
            }
            watchForClash(neighbour);
        }
        announce();
    }

    /** Of two hubs with one name, that with the higher epoch loses its links, and is then refused when it comes back. */
    private void watchForClash(Neighbour neighbour) {
        Node node = requireNonNull(neighbour.node());
        boolean loses = table.routesTo(node.name()).stream()
                .anyMatch(route -> route.node().epoch() < node.epoch());
        neighbour.clashTicks = loses ? neighbour.clashTicks + 1 : 0;
        if (neighbour.clashTicks > CLASH_TICKS) {
            mesh.later(() -> neighbour.link.disconnect(clash(node)));
        }
    }

    private Map<String, Integer> describeForTopology() {
        return up.stream()
                .collect(Collectors.toMap(neighbour -> neighbour.link.hub(), Neighbour::cost, Math::min, TreeMap::new));
    }

    /** Under the mesh's lock. */
    Optional<String> problem() {
        return Optional.of("An overlay may have %d hubs, and this one is full. Any further hub is not reached."
                        .formatted(RouteTable.MOST_HUBS))
                .filter(sentence -> table.isFull());
    }

    List<Neighbour> all() {
        synchronized (mesh) {
            return List.copyOf(told);
        }
    }

    List<Neighbour> up() {
        synchronized (mesh) {
            return List.copyOf(up);
        }
    }
}
