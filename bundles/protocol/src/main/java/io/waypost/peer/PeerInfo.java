package io.waypost.peer;

import io.waypost.message.Message;
import io.waypost.text.Printable;
import java.util.List;
import java.util.Map;

/**
 * A connected client, as another sees it.
 *
 * @param address given by the hub, and never given again
 * @param name one that the rules let its user go by
 * @param attributes what it says of itself, which nobody has checked
 * @param route the way to it: the viewer's address, each hub, and its own address
 */
public record PeerInfo(String address, String name, String user, Message attributes, List<String> route) {

    public static PeerInfo of(Message group) {
        return new PeerInfo(
                group.string("address"),
                group.string("name"),
                group.string("user"),
                group.group("attributes"),
                group.list("route", String.class));
    }

    /** As a group of attributes. */
    public Map<String, Object> toGroup() {
        return Map.of(
                "address", address,
                "name", name,
                "user", user,
                "attributes", attributes.attributes(),
                "route", route);
    }

    /** The name, user and address, safe to log. */
    @Override
    public String toString() {
        return label(name, user, address);
    }

    /** How a client is named in a sentence. */
    public static String label(String name, String user, String address) {
        return "%s (user %s, %s)".formatted(Printable.quote(name), Printable.quote(user), address);
    }
}
