package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.wire.HubFrames;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * What goes from one hub to one or more others. Each hub on the way splits its stops by their next hops.
 *
 * <pre>
 * packet = origin:node  count:varint { via:text }  count:varint { stop }  flags:u8  weight:varint  body
 * stop   = node  slot:varint  stream:i64  position:i64  attempt:varint  flagged:u8
 * node   = name:text  epoch:i64
 * </pre>
 *
 * @param via the hubs that have passed it on
 */
record Packet(Kind kind, Node origin, List<String> via, List<Stop> stops, Body body) {

    static Packet read(Kind kind, ByteReader in) {
        Node origin = Node.read(in);
        List<String> via = readList(in, HubFrames.MOST_HOPS, Node::readName);
        List<Stop> stops = readList(in, Remotes.MOST, Stop::read);
        int flags = in.readByte();
        int weight = in.readVarint();
        return new Packet(kind, origin, via, stops, new Body(in.array(), in.position(), in.limit(), flags, weight));
    }

    private static <T> List<T> readList(ByteReader in, int most, Function<ByteReader, T> item) {
        int count = in.readVarint();
        if (count > most) {
            throw ErrorCode.PROTOCOL.because("A packet names too many hubs.");
        }
        List<T> items = new ArrayList<>(count);
        while (items.size() < count) {
            items.add(item.apply(in));
        }
        return items;
    }

    /** All of its frame but the body. */
    ByteWriter head() {
        ByteWriter head = origin.writeTo(kind.begin()).writeVarint(via.size());
        via.forEach(head::writeText);
        head.writeVarint(stops.size());
        stops.forEach(stop -> stop.writeTo(head));
        return Kind.end(head.writeByte(body.flags()).writeVarint(body.weight()), body.size());
    }
}
