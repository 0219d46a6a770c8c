package io.waypost.overlay.internal.routing;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.peer.Located;
import java.util.Comparator;

/**
 * One run of one hub's overlay.
 *
 * @param epoch random, and new at each start, so that nothing from before a restart is taken for what comes after
 */
public record Node(String name, long epoch) implements Comparable<Node> {

    private static final Comparator<Node> ORDER =
            Comparator.comparing(Node::name).thenComparingLong(Node::epoch);

    public static Node read(ByteReader in) {
        return new Node(readName(in), in.readLong());
    }

    public static String readName(ByteReader in) {
        return Located.checkHub(in.readText());
    }

    public ByteWriter writeTo(ByteWriter out) {
        return out.writeText(name).writeLong(epoch);
    }

    @Override
    public int compareTo(Node other) {
        return ORDER.compare(this, other);
    }
}
