package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.siena.internal.SienaFilters;
import io.waypost.wire.Frames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;

/** Hubs' meshes joined by simulated links, on a simulated clock. All that happens follows from one random generator. */
final class Network {

    static final long TICK = 100;
    static final SienaFilters FILTERS = new SienaFilters(Map.of());

    private record Event(long time, long order, Runnable action) {}

    final Random random;
    final List<SimulatedHub> hubs = new ArrayList<>();
    final List<Wire> wires = new ArrayList<>();
    final Map<Kind, Long> bytesByKind = new EnumMap<>(Kind.class);

    /** Each time that a publication, by its number, has crossed a link to a hub. */
    final List<Hop> hops = new ArrayList<>();

    record Hop(long event, SimulatedHub from, SimulatedHub to) {}

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
    private long now;
    private long order;

    Network(long seed) {
        random = new Random(seed);
    }

    SimulatedHub addHub(String name, int cap) {
        SimulatedHub hub = new SimulatedHub(this, name, cap);
        hubs.add(hub);
        after(random.nextInt((int) TICK), () -> tick(hub));
        return hub;
    }

    /** A random tree, and half as many links again. */
    void addConnected(int count, int cap) {
        for (int i = 0; i < count; i++) {
            SimulatedHub hub = addHub("h" + i, cap);
            if (i > 0) {
                link(hub, hubs.get(random.nextInt(i)), 1 + random.nextInt(20));
            }
        }
        for (int i = 0; i < count / 2; i++) {
            linkAnyTwo();
        }
    }

    void linkAnyTwo() {
        SimulatedHub one = anyHub();
        SimulatedHub other = anyHub();
        if (one != other) {
            link(one, other, 1 + random.nextInt(20));
        }
    }

    SimulatedHub anyHub() {
        return hubs.get(random.nextInt(hubs.size()));
    }

    private void tick(SimulatedHub hub) {
        hub.tick();
        after(TICK, () -> tick(hub));
    }

    void after(long millis, Runnable action) {
        events.add(new Event(now + millis, order++, action));
    }

    void run(long millis) {
        long end = now + millis;
        while (events.peek().time <= end) {
            Event next = events.poll();
            now = next.time;
            next.action.run();
        }
        now = end;
    }

    long controlBytes() {
        return bytesByKind.entrySet().stream()
                .filter(each -> each.getKey() != Kind.DATA)
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    Wire link(SimulatedHub from, SimulatedHub to, int cost) {
        Wire wire = new Wire(from, to, cost);
        wires.add(wire);
        wire.dial();
        return wire;
    }

    /** Each hub's least cost from that one, over the links that are up. */
    Map<SimulatedHub, Long> dijkstra(SimulatedHub source) {
        Map<SimulatedHub, Long> settled = new HashMap<>();
        PriorityQueue<Map.Entry<SimulatedHub, Long>> open = new PriorityQueue<>(Map.Entry.comparingByValue());
        open.add(Map.entry(source, 0L));
        while (!open.isEmpty()) {
            Map.Entry<SimulatedHub, Long> next = open.poll();
            if (settled.putIfAbsent(next.getKey(), next.getValue()) == null) {
                wires.stream()
                        .filter(wire -> wire.isUp() && wire.touches(next.getKey()))
                        .forEach(wire -> open.add(Map.entry(
                                wire.from == next.getKey() ? wire.to : wire.from, next.getValue() + wire.cost)));
            }
        }
        return settled;
    }

    /** A link, which is dialled again after any end but a cut. */
    final class Wire {

        final SimulatedHub from;
        final SimulatedHub to;
        final int cost;
        String lastEnd = "";

        private final int delay = 1 + random.nextInt(30);
        private End near;
        private boolean cut;

        Wire(SimulatedHub from, SimulatedHub to, int cost) {
            this.from = from;
            this.to = to;
            this.cost = cost;
        }

        boolean touches(SimulatedHub hub) {
            return from == hub || to == hub;
        }

        boolean isUp() {
            return near.open && near.neighbour.greeted.isDone();
        }

        private void dial() {
            near = new End(from, to);
            End far = new End(to, from);
            near.other = far;
            far.other = near;
            far.neighbour = to.mesh.accept(far);
            near.neighbour = from.mesh.dialled(near, cost);
            from.mesh.greet(near.neighbour);
        }

        /** What is on its way is lost, and each end finds out in its own time. */
        void drop() {
            for (End end : List.of(near, near.other)) {
                end.deaf = true;
                after(random.nextInt(300), () -> end.end(ErrorCode.DISCONNECTED.because("It was cut.")));
            }
        }

        void cut() {
            cut = true;
            drop();
            wires.remove(this);
        }

        private final class End implements HubLink {

            final SimulatedHub own;
            final SimulatedHub far;
            End other;
            Neighbour neighbour;
            boolean open = true;
            boolean deaf;

            private List<byte[]> unflushed = new ArrayList<>();

            End(SimulatedHub own, SimulatedHub far) {
                this.own = own;
                this.far = far;
            }

            @Override
            public void send(ByteWriter head, byte[] rest, int start, int end) {
                if (open) {
                    byte[] frame = new ByteWriter()
                            .write(head.array(), 0, head.size())
                            .write(rest, start, end)
                            .toArray();
                    unflushed.add(frame);
                    count(frame);
                }
            }

            private void count(byte[] frame) {
                ByteReader in = new ByteReader();
                Frames.open(in, frame, 0, frame.length);
                Kind kind = Kind.of(in.readByte());
                bytesByKind.merge(kind, (long) frame.length, Long::sum);
                if (kind == Kind.DATA) {
                    Packet.read(kind, in).body().forEach((type, start, payload) -> {
                        if (type == Frames.PUBLISH) {
                            hops.add(new Hop(SimulatedHub.Event.read(payload).number(), own, far));
                        }
                    });
                }
            }

            @Override
            public void flush() {
                List<byte[]> frames = unflushed;
                unflushed = new ArrayList<>();
                if (!frames.isEmpty()) {
                    after(delay, () -> other.receive(frames));
                }
            }

            private void receive(List<byte[]> frames) {
                if (deaf || !open) {
                    return;
                }
                try {
                    frames.forEach(frame ->
                            neighbour.received(new ByteReader().wrap(frame, Frames.LENGTH_BYTES + 1, frame.length)));
                } catch (WaypostException e) {
                    disconnect(e);
                }
                neighbour.endOfRead();
            }

            @Override
            public void disconnect(WaypostException reason) {
                flush();
                after(delay, () -> other.end(reason));
                end(reason);
            }

            private void end(WaypostException reason) {
                if (open) {
                    open = false;
                    lastEnd = reason.getMessage();
                    neighbour.ended(reason);
                    if (this == near) {
                        after(400, () -> {
                            if (!cut) {
                                dial();
                            }
                        });
                    }
                }
            }

            @Override
            public String hub() {
                return far.name;
            }

            @Override
            public Principal principal() {
                return Principal.hub(far.name, Set.of());
            }

            @Override
            public Permissions permissions() {
                return SimulatedHub.EVERYTHING;
            }

            @Override
            public String origin() {
                return "simulation";
            }

            @Override
            public boolean hasRoom() {
                return open;
            }
        }
    }
}
