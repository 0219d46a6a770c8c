package io.waypost.overlay.internal.mesh;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.broker.Want;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.message.Message;
import io.waypost.topic.TopicPattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(600) // 200 hubs on one thread take over a minute on a slow machine.
class SimulationTest {

    private static final int ROOMY = 2000;
    private static final long SETTLING = 4000;

    private Network network;
    private long lastNumber;

    private Want anyWant() {
        Random random = network.random;
        String pattern = List.of("plant/%d/heat", "plant/%d/+", "plant/%d/#", "plant/+/flow")
                .get(random.nextInt(4))
                .formatted(random.nextInt(30));
        String filter = List.of(
                        "level > %d", "level = %d", "level > %d and site = 'north'", "site = 'south' and level < %d")
                .get(random.nextInt(4))
                .formatted(random.nextInt(100));
        return new Want(new TopicPattern(pattern), random.nextInt(5) == 0 && !pattern.contains("+/") ? "" : filter);
    }

    private SimulatedHub.Event anyEvent() {
        Random random = network.random;
        return new SimulatedHub.Event(
                ++lastNumber,
                "plant/%d/%s".formatted(random.nextInt(30), random.nextBoolean() ? "heat" : "flow"),
                Message.of(Map.of(
                        "number",
                        lastNumber,
                        "level",
                        random.nextInt(100),
                        "site",
                        random.nextBoolean() ? "north" : "south")));
    }

    private void build(long seed, int hubs, int cap, int wants) {
        network = new Network(seed);
        network.addConnected(hubs, cap);
        network.hubs.forEach(hub -> hub.subscribe(Stream.generate(this::anyWant)
                .limit(network.random.nextInt(wants + 1))
                .toList()));
    }

    private void upset() {
        SimulatedHub hub = network.anyHub();
        Network.Wire wire =
                network.wires.isEmpty() ? null : network.wires.get(network.random.nextInt(network.wires.size()));
        switch (network.random.nextInt(7)) {
            case 0 -> hub.restart();
            case 1 -> Optional.ofNullable(wire).ifPresent(Network.Wire::cut);
            case 2 -> Optional.ofNullable(wire).ifPresent(Network.Wire::drop);
            case 3 ->
                Optional.ofNullable(wire).ifPresent(old -> {
                    old.cut();
                    network.link(old.from, old.to, 1 + network.random.nextInt(40));
                });
            case 4 -> hub.subscribe(List.of(anyWant()));
            case 5 -> hub.wants.stream().findFirst().ifPresent(hub::unsubscribe);
            default -> network.linkAnyTwo();
        }
    }

    private void assertRoutesAreDijkstras() {
        assertThat(network.wires).allMatch(Network.Wire::isUp);
        Map<String, Map<SimulatedHub, Long>> costs =
                network.hubs.stream().collect(Collectors.toMap(hub -> hub.name, network::dijkstra));
        for (SimulatedHub hub : network.hubs) {
            Map<String, Map<String, Object>> routes = hub.routes();
            for (SimulatedHub other : network.hubs) {
                Long least = costs.get(hub.name).get(other);
                Map<String, Object> route = routes.getOrDefault(other.name, Map.of());
                assertThat(route.get("cost")).as("from %s to %s", hub, other).isEqualTo(hub == other ? null : least);
                if (hub != other && least != null) {
                    Map<SimulatedHub, Long> fromNext = costs.get((String) route.get("next"));
                    assertThat(fromNext.get(hub) + fromNext.get(other)).isEqualTo(least);
                    assertThat(route.get("state")).isEqualTo("up");
                }
            }
        }
    }

    /** {@code exact} is whether no summary is over its cap. */
    private void assertEachEventArrivesOnce(boolean exact) {
        network.hubs.forEach(hub -> hub.received.clear());
        network.hops.clear();
        Map<SimulatedHub, List<SimulatedHub.Event>> published = new LinkedHashMap<>();
        for (int i = 0; i < 8; i++) {
            SimulatedHub origin = network.anyHub();
            List<SimulatedHub.Event> events = Stream.generate(this::anyEvent)
                    .limit(1 + network.random.nextInt(20))
                    .toList();
            published.computeIfAbsent(origin, none -> new ArrayList<>()).addAll(events);
            origin.publish(events);
        }
        network.run(1000);
        published.forEach((origin, events) -> {
            Set<SimulatedHub> reachable = network.dijkstra(origin).keySet();
            for (SimulatedHub hub : network.hubs) {
                List<Long> wanted = events.stream()
                        .filter(event -> hub != origin && reachable.contains(hub) && hub.wants(event))
                        .map(SimulatedHub.Event::number)
                        .toList();
                List<Long> got = hub.received.getOrDefault(origin.name, List.of());
                assertThat(got).isSorted().doesNotHaveDuplicates();
                assertThat(exact ? got : got.stream().filter(wanted::contains).toList())
                        .as("from %s to %s", origin, hub)
                        .isEqualTo(wanted);
            }
            if (exact) {
                events.forEach(event -> assertCrossesOnlyTowardsMatches(origin, event));
            }
        });
        assertThat(network.hubs).allMatch(hub -> hub.charged <= 0);
    }

    /** The links that it has crossed must be those of the routes to the hubs that want it, each once for each way there. */
    private void assertCrossesOnlyTowardsMatches(SimulatedHub origin, SimulatedHub.Event event) {
        Set<List<String>> ways = new HashSet<>();
        for (SimulatedHub target : network.dijkstra(origin).keySet()) {
            List<String> way = new ArrayList<>(List.of(origin.name));
            for (SimulatedHub at = origin; at != target && target.wants(event); ) {
                String next = at.mesh
                        .remotes
                        .find(target.name)
                        .route()
                        .orElseThrow()
                        .link()
                        .link
                        .hub();
                way.add(next);
                ways.add(List.copyOf(way));
                at = network.hubs.get(Integer.parseInt(next.substring(1)));
            }
        }
        List<List<String>> needed = ways.stream()
                .map(way -> way.subList(way.size() - 2, way.size()))
                .toList();
        List<List<String>> crossed = network.hops.stream()
                .filter(hop -> hop.event() == event.number())
                .map(hop -> List.of(hop.from().name, hop.to().name))
                .toList();
        assertThat(Set.copyOf(crossed)).isEqualTo(Set.copyOf(needed));
        // Two parallel links of one cost can each carry a part.
        long spare = network.wires.size()
                - network.wires.stream()
                        .map(wire -> Set.of(wire.from, wire.to))
                        .distinct()
                        .count();
        assertThat((long) crossed.size()).isBetween((long) needed.size(), needed.size() * (1 + spare));
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "2, 3", "3, 5", "4, 8", "5, 12", "6, 12", "7, 20", "8, 30", "9, 50", "10, 200"})
    void routesSettleToTheLeastCostAndEachEventReachesExactlyThoseWhoWantIt(long seed, int hubs) {
        build(seed, hubs, ROOMY, 4);
        for (int round = 0; round < (hubs > 50 ? 1 : 4); round++) {
            for (int i = 0; i < 12; i++) {
                network.run(network.random.nextInt(200));
                upset();
            }
            network.run(SETTLING);

            assertRoutesAreDijkstras();
            assertEachEventArrivesOnce(true);
        }
    }

    @Test
    void summariesOverTheirCapLoseNothing() {
        build(11, 15, 3, 40);
        network.run(SETTLING);

        assertThat(network.hubs).anyMatch(hub -> hub.summary.isWidened());
        assertEachEventArrivesOnce(false);
    }

    @ParameterizedTest
    @ValueSource(longs = {21, 22, 23, 24, 25, 26, 27, 28})
    void whileLinksComeAndGoEachEventArrivesInOrderOrIsCountedAsMissed(long seed) {
        build(seed, 10, ROOMY, 0);
        network.hubs.forEach(hub -> hub.subscribe(List.of(new Want(new TopicPattern("#"), ""))));
        network.run(SETTLING);
        List<Network.Wire> original = List.copyOf(network.wires);
        Map<String, Long> published = new HashMap<>();

        for (int step = 0; step < 600; step++) {
            SimulatedHub origin = network.anyHub();
            origin.publish(List.of(anyEvent(), anyEvent()));
            published.merge(origin.name, 2L, Long::sum);
            network.run(network.random.nextInt(40));
            if (step % 10 == 0 && !network.wires.isEmpty()) {
                network.wires.get(network.random.nextInt(network.wires.size())).cut();
            } else if (step % 10 == 5 && step > 80) {
                network.linkAnyTwo();
            }
        }
        original.forEach(wire -> network.link(wire.from, wire.to, wire.cost));
        network.run(SETTLING);

        for (SimulatedHub hub : network.hubs) {
            published.forEach((origin, count) -> {
                List<Long> got = hub.received.getOrDefault(origin, List.of());
                assertThat(got).isSorted().doesNotHaveDuplicates();
                assertThat(got.size() + hub.missed.getOrDefault(origin, 0L))
                        .as("from %s to %s", origin, hub)
                        .isEqualTo(origin.equals(hub.name) ? 0 : count);
            });
        }
        assertThat(network.hubs).anyMatch(hub -> !hub.missed.isEmpty()).allMatch(hub -> hub.charged == 0);
    }

    @Test
    void aChangeOfRouteLosesNothingWhileAnotherWayIsOpen() {
        network = new Network(31);
        List<SimulatedHub> ring = IntStream.range(0, 6)
                .mapToObj(i -> network.addHub("h" + i, ROOMY))
                .toList();
        IntStream.range(0, 6).forEach(i -> network.link(ring.get(i), ring.get((i + 1) % 6), 5));
        ring.get(3).subscribe(List.of(new Want(new TopicPattern("#"), "")));
        network.run(SETTLING);

        for (int step = 0; step < 1000; step++) {
            ring.get(0).publish(List.of(anyEvent()));
            network.run(10);
            if (step % 100 == 0) {
                Network.Wire wire = network.wires.get(network.random.nextInt(6));
                wire.cut();
                network.link(wire.from, wire.to, 1 + network.random.nextInt(20));
            }
        }
        network.run(SETTLING);

        assertThat(ring.get(3).received.get("h0"))
                .isEqualTo(LongStream.rangeClosed(1, 1000).boxed().toList());
        assertThat(ring.get(3).doubted).isEmpty();
    }

    @Test
    void aLostHubIsForgottenInACycleWithoutCountingUp() {
        build(41, 30, ROOMY, 0);
        SimulatedHub leaf = network.addHub("h30", ROOMY);
        Network.Wire only = network.link(leaf, network.hubs.get(0), 1);
        network.run(SETTLING);
        network.bytesByKind.clear();

        only.cut();
        network.run(2000);
        long advertised = network.bytesByKind.get(Kind.ROUTES);
        network.run(20_000);

        assertRoutesAreDijkstras();
        assertThat(network.bytesByKind.get(Kind.ROUTES)).isEqualTo(advertised).isLessThan(1000L * network.wires.size());
    }

    @Test
    void aMalformedPacketCostsNoHubOnTheWayItsLink() {
        network = new Network(45);
        SimulatedHub faulty = network.addHub("faulty", ROOMY);
        SimulatedHub middle = network.addHub("middle", ROOMY);
        SimulatedHub far = network.addHub("far", ROOMY);
        network.link(faulty, middle, 1);
        Network.Wire innocent = network.link(middle, far, 1);
        network.run(SETTLING);

        faulty.mesh.router.send(
                Kind.OPEN, List.of(new Stop(far.mesh.self, 0, 99, 0, 0, false)), Body.EMPTY, HubLink::flush);
        network.run(SETTLING);

        assertThat(far.mesh.view().dropped()).containsEntry("stopped_at_link", 1L);
        assertThat(innocent.lastEnd).isEmpty();
    }

    @Test
    void aRestartedHubIsReportedAsAGap() {
        build(51, 3, ROOMY, 0);
        network.run(SETTLING);

        network.hubs.get(0).restart();
        network.run(SETTLING);

        assertThat(network.hubs.get(2).doubted).containsExactly("h0");
    }

    @Test
    void ofTwoHubsWithOneNameThatAreLinkedAtOnceOneIsRefusedByName() {
        build(61, 10, ROOMY, 0);
        network.run(SETTLING);

        List<Network.Wire> twins = Stream.of(3, 9)
                .map(at -> network.link(network.addHub("twin", ROOMY), network.hubs.get(at), 1))
                .toList();
        network.run(10_000);

        assertThat(twins).filteredOn(Network.Wire::isUp).hasSize(1);
        assertThat(twins)
                .filteredOn(wire -> !wire.isUp())
                .allMatch(wire -> wire.lastEnd.contains("Two hubs are called \"twin\""));
    }

    /** It prints the table in docs/performance.md. */
    @Test
    void controlTrafficGrowsWithHubsAndFiltersAndStopsWhenNothingChanges() {
        System.out.println("| Hubs | Filters a hub | To start, for each hub | One more filter | A cut link | Idle |");
        for (int[] size : new int[][] {{10, 10}, {10, 100}, {10, 1000}, {50, 10}, {50, 100}, {200, 10}}) {
            network = new Network(71);
            network.addConnected(size[0], ROOMY);
            network.hubs.forEach(hub -> hub.subscribe(IntStream.range(0, size[1])
                    .mapToObj(i -> new Want(new TopicPattern("quotes"), "symbol = '%s-%d'".formatted(hub, i)))
                    .toList()));
            long start = controlBytesOf(() -> {});
            long filter = controlBytesOf(() ->
                    network.hubs.get(0).subscribe(List.of(new Want(new TopicPattern("quotes"), "symbol = 'new'"))));
            long cut = controlBytesOf(() -> network.wires.get(0).cut());
            long idle = controlBytesOf(() -> {});
            System.out.printf(
                    Locale.ROOT,
                    "| %d | %,d | %,d KiB | %,d KiB | %,d KiB | %d |%n",
                    size[0],
                    size[1],
                    start / size[0] >> 10,
                    filter >> 10,
                    cut >> 10,
                    idle);

            assertThat(filter).isPositive().isLessThan(1000L * size[0]);
            assertThat(idle).isZero();
        }
    }

    private long controlBytesOf(Runnable change) {
        change.run();
        network.run(2500);
        long bytes = network.controlBytes();
        network.bytesByKind.clear();
        return bytes;
    }
}
