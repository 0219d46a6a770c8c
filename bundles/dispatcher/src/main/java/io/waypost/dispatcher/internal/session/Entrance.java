package io.waypost.dispatcher.internal.session;

import io.waypost.text.Printable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;

/**
 * The way by which a client came in.
 *
 * @param origin where from, for people to read
 * @param anonymousAllowed whether that way takes anonymous clients now
 */
record Entrance(String origin, InetAddress source, BooleanSupplier anonymousAllowed) {

    static final Entrance CONTAINER = new Entrance("container", InetAddress.getLoopbackAddress(), () -> false);

    static final Entrance OVERLAY = new Entrance("overlay", InetAddress.getLoopbackAddress(), () -> false);

    /** For one whom a gateway acts for in its absence. */
    static final Entrance STAND_IN = new Entrance("gateway", InetAddress.getLoopbackAddress(), () -> true);

    static Entrance of(String protocol, InetSocketAddress remote, BooleanSupplier anonymousAllowed) {
        String host = remote.getAddress().getHostAddress();
        return new Entrance(
                "%s:%s:%d"
                        .formatted(
                                Printable.escape(protocol),
                                host.contains(":") ? "[" + host + "]" : host,
                                remote.getPort()),
                remote.getAddress(),
                anonymousAllowed);
    }
}
