package io.waypost.overlay.internal.routing;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;

/**
 * What a hub tells its neighbours of its route to a node.
 *
 * <pre>
 * advert = name:text  epoch:i64  sequence:i64  distance:i64  wanted:i64
 * </pre>
 *
 * @param sequence the node's own number, as it was when this route began
 * @param wanted the sequence that someone needs the node to go up to
 */
public record Advert(Node node, long sequence, long distance, long wanted) {

    /** The distance where there is no route. Adding a cost to it does not overflow. */
    public static final long NO_ROUTE = 1L << 62;

    public static Advert read(ByteReader in) {
        Advert advert = new Advert(Node.read(in), in.readLong(), in.readLong(), in.readLong());
        if (advert.sequence < 0 || advert.sequence >= NO_ROUTE || advert.distance < 0 || advert.distance > NO_ROUTE) {
            throw ErrorCode.PROTOCOL.because("A route's sequence or distance is out of range.");
        }
        return advert;
    }

    public void writeTo(ByteWriter out) {
        node.writeTo(out).writeLong(sequence).writeLong(distance).writeLong(wanted);
    }

    public boolean isRoute() {
        return distance < NO_ROUTE;
    }

    /** The same request for a sequence, with no route. */
    public Advert withoutRoute() {
        return new Advert(node, 0, NO_ROUTE, wanted);
    }
}
