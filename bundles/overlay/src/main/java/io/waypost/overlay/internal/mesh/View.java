package io.waypost.overlay.internal.mesh;

import io.waypost.WaypostException;
import io.waypost.peer.Located;
import io.waypost.text.Printable;
import io.waypost.time.LogThrottle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the overlay knows, for operators and for the rules on links. Any thread may call it. */
public final class View implements Sieve.Hub {

    private static final Logger LOG = LoggerFactory.getLogger(View.class);

    /** By all other hubs, also those that are forgotten. */
    final LongAdder missed = new LongAdder();

    private final Mesh mesh;
    private final LongAdder barred = new LongAdder();
    private final LogThrottle throttle = new LogThrottle(Duration.ofSeconds(5));

    View(Mesh mesh) {
        this.mesh = mesh;
    }

    @Override
    public String name() {
        return mesh.self.name();
    }

    @Override
    public Optional<String> nameAt(String address) {
        Located located = Located.parse(address).orElse(null);
        if (located == null) {
            synchronized (mesh) {
                return mesh.own.nameAt(address);
            }
        }
        return Optional.ofNullable(mesh.remotes.find(located.hub()))
                .flatMap(remote -> remote.inbound.state.nameAt(located.name()))
                .map(name -> new Located(located.hub(), name).toString());
    }

    @Override
    public void barred(WaypostException reason) {
        barred.increment();
        long count = throttle.count();
        if (count > 0) {
            LOG.warn("Stopped {} messages at a link. {}", count, Printable.escape(reason.getMessage()));
        }
    }

    /** The rows of {@code hub-routes}. */
    public List<Map<String, Object>> routes() {
        return mesh.remotes.all().stream().map(Remote::describe).toList();
    }

    /** The hubs, and each link that both its ends report. */
    public Map<String, Object> topology() {
        Map<String, Map<String, Integer>> reported = new TreeMap<>();
        synchronized (mesh) {
            reported.put(name(), mesh.own.links());
        }
        List<String> unreachable = new ArrayList<>();
        for (Remote remote : mesh.remotes.all()) {
            if (remote.route().isPresent()) {
                reported.put(remote.name, remote.inbound.state.links());
            } else {
                unreachable.add(remote.name);
            }
        }
        List<Map<String, Object>> links = new ArrayList<>();
        reported.forEach((hub, costs) -> costs.forEach((other, cost) -> {
            if (hub.compareTo(other) < 0
                    && reported.getOrDefault(other, Map.of()).containsKey(hub)) {
                links.add(Map.of("from", hub, "to", other, "cost", cost));
            }
        }));
        return Map.of(
                "hub", name(), "hubs", List.copyOf(reported.keySet()), "unreachable", unreachable, "links", links);
    }

    /** For the status. A hub that has never had a link has none. */
    public Map<String, Object> figures() {
        if (mesh.remotes.all().isEmpty()) {
            return Map.of();
        }
        return Map.of(
                "hubLinks", mesh.neighbours().size(),
                "hubsReached",
                        mesh.remotes.all().stream()
                                .filter(remote -> remote.route().isPresent())
                                .count());
    }

    public Map<String, Long> dropped() {
        return Map.of("missed_by_hub", missed.sum(), "stopped_at_link", barred.sum());
    }

    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        synchronized (mesh) {
            mesh.links.problem().ifPresent(problems::add);
            mesh.neighbours().forEach(neighbour -> neighbour.problem().ifPresent(problems::add));
        }
        for (Remote remote : mesh.remotes.all()) {
            if (remote.inbound.state.isIncomplete()) {
                problems.add(
                        "There is no room for all that the hub %s says of itself (otherHubsBudgetBytes), so it is sent every topic, and some of its clients are not shown."
                                .formatted(Printable.quote(remote.name)));
            }
        }
        return problems;
    }
}
