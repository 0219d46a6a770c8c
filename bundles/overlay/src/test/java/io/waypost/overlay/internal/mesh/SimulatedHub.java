package io.waypost.overlay.internal.mesh;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.broker.Want;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.hubs.Carrier;
import io.waypost.dispatcher.hubs.Channel;
import io.waypost.dispatcher.hubs.Envoy;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.dispatcher.hubs.OtherHubs;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.overlay.internal.routing.Summary;
import io.waypost.peer.PresenceChange;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.transport.Address;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import io.waypost.wire.Identity;
import io.waypost.wire.Trust;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A real mesh and summary, with a stand-in for the dispatcher that records what its envoys are fed. */
final class SimulatedHub implements OtherHubs {

    static final Permissions EVERYTHING = Permissions.uniform(true);

    /** A publication, numbered through the whole network. */
    record Event(long number, String topic, Message message) {

        static Event read(ByteReader frame) {
            frame.readVarint();
            String topic = frame.readText();
            Message message = Message.readChecked(frame, null);
            return new Event(message.integer("number"), topic, message);
        }
    }

    final String name;
    final List<Want> wants = new ArrayList<>();

    /** By origin, in the order of their arrival. */
    final Map<String, List<Long>> received = new HashMap<>();

    /** By origin: the publications that it has been told it missed, and those from which it may have missed any. */
    final Map<String, Long> missed = new HashMap<>();

    final Set<String> doubted = new HashSet<>();
    Mesh mesh;
    Summary summary;
    long charged;

    private final Network network;
    private final int cap;

    SimulatedHub(Network network, String name, int cap) {
        this.network = network;
        this.name = name;
        this.cap = cap;
        start();
    }

    private void start() {
        mesh = new Mesh(this, new Node(name, network.random.nextLong()));
        mesh.useFilters(Network.FILTERS);
        summary = new Summary(cap);
        wants.forEach(want -> summary.change(want, 1));
        mesh.announce(summary.settle(), List.of());
        mesh.announcedAll();
    }

    /** As after a crash: nobody is told. */
    void restart() {
        network.wires.stream().filter(wire -> wire.touches(this)).forEach(Network.Wire::drop);
        charged = 0;
        start();
    }

    void tick() {
        mesh.tick();
    }

    void subscribe(List<Want> more) {
        wants.addAll(more);
        more.forEach(want -> summary.change(want, 1));
        mesh.announce(summary.settle(), List.of());
    }

    void unsubscribe(Want want) {
        wants.remove(want);
        summary.change(want, -1);
        mesh.announce(summary.settle(), List.of());
    }

    /** By the plain meaning of patterns and filters, with no index and no summary. */
    boolean wants(Event event) {
        return wants.stream()
                .anyMatch(want -> want.pattern().covers(new TopicPattern(event.topic))
                        && Filter.parse(want.filter()).matches(event.message));
    }

    void publish(List<Event> events) {
        Loading loading = mesh.newShipment();
        Sender sender = new Sender(name, "ann", "ann", "@a.1");
        for (Event event : events) {
            ByteWriter payload = new ByteWriter().writeText(event.topic);
            event.message.writeTo(payload);
            loading.publish(sender, TopicName.of(event.topic), payload.array(), 0, payload.size(), false);
        }
        loading.flush(envoy -> {});
    }

    Map<String, Map<String, Object>> routes() {
        return mesh.view().routes().stream().collect(Collectors.toMap(row -> (String) row.get("hub"), row -> row));
    }

    @Override
    public String toString() {
        return name;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public int maxMessageBytes() {
        return 1 << 20;
    }

    @Override
    public void charge(long bytes) {
        charged += bytes;
    }

    @Override
    public Envoy envoy(String hub, Channel channel) {
        return new Recording(hub);
    }

    @Override
    public void attach(Carrier carrier) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void detach(Carrier carrier) {
        throw new UnsupportedOperationException();
    }

    @Override
    public HubLink dial(
            String hub,
            Address address,
            Identity.Login login,
            Trust trust,
            String role,
            Function<HubLink, HubLink.Listener> listener) {
        throw new UnsupportedOperationException();
    }

    @Override
    public CompletableFuture<Message> ask(String hub, int type, ByteWriter payload) {
        throw new UnsupportedOperationException();
    }

    private final class Recording implements Envoy {

        private final String origin;
        private boolean open = true;

        Recording(String origin) {
            this.origin = origin;
        }

        @Override
        public void take(byte[] frames, int from, int to) {
            new Body(frames, from, to, 0, 0).forEach((type, start, frame) -> {
                assertThat(type).isIn(Frames.PUBLISH, HubFrames.SPEAKER, HubFrames.MISSED);
                if (type == Frames.PUBLISH) {
                    received.computeIfAbsent(origin, none -> new ArrayList<>()).add(Event.read(frame).number);
                } else if (type == HubFrames.MISSED) {
                    frame.readVarint();
                    frame.skipSized();
                    long count = frame.readLong();
                    if (count == HubFrames.UNCOUNTED) {
                        doubted.add(origin);
                    } else {
                        missed.merge(origin, count, Long::sum);
                    }
                }
            });
        }

        @Override
        public void via(List<String> hubs) {}

        @Override
        public void flush() {}

        @Override
        public boolean isPaused() {
            return false;
        }

        @Override
        public boolean hasCredit() {
            return true;
        }

        @Override
        public void drained() {}

        @Override
        public void failRequests(String reason) {}

        @Override
        public void report(PresenceChange change) {}

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public void close() {
            open = false;
        }
    }
}
