package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.cli.Terminal;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.peer.LinkCosts;
import io.waypost.peer.Located;
import io.waypost.text.Printable;
import io.waypost.transport.Address;
import io.waypost.wire.Names;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One change to a hub's links.
 *
 * @param address null to disconnect
 */
record LinkChange(String hub, @Nullable Address address, int cost) {

    static LinkChange connect(String hub, String address, @Nullable String cost) {
        return new LinkChange(
                Located.checkHub(hub), Address.parse(address), cost == null ? LinkCosts.USUAL : LinkCosts.parse(cost));
    }

    static LinkChange disconnect(String hub) {
        return new LinkChange(Located.checkHub(hub), null, 0);
    }

    /** Reads {@code connect ID ADDRESS [COST]} or {@code disconnect ID}. */
    static LinkChange parse(List<String> words) {
        String verb = words.isEmpty() ? "" : words.getFirst().toLowerCase(Locale.ROOT);
        if (verb.equals("connect") && (words.size() == 3 || words.size() == 4)) {
            return connect(words.get(1), words.get(2), words.size() == 4 ? words.get(3) : null);
        }
        if (verb.equals("disconnect") && words.size() == 2) {
            return disconnect(words.get(1));
        }
        throw ErrorCode.INVALID.because(
                "After the hub's address comes \"connect ID ADDRESS [COST]\" or \"disconnect ID\", and not %s."
                        .formatted(words.isEmpty() ? "nothing" : Printable.quote(String.join(" ", words))));
    }

    /** Has that hub make the change, and returns the outcome in words. */
    String make(Hub own, Map<String, Object> login) {
        if (address == null) {
            Terminal.await(own.action(Names.HUB_DISCONNECT).request(Message.of("hub", hub)));
            return "Removed the link with %s.".formatted(Printable.quote(hub));
        }
        Message answer = Terminal.await(own.action(Names.HUB_CONNECT)
                .request(Message.builder()
                        .attributes(login)
                        .attribute("hub", hub)
                        .attribute("address", address.toString())
                        .attribute("cost", cost)
                        .build()));
        String link = "%s at %s, cost %d".formatted(Printable.quote(hub), address, cost);
        return answer.bool("up")
                ? "Linked with %s.".formatted(link)
                : "The link with %s, is not up yet, and is dialled until it is. %s"
                        .formatted(link, Printable.escape(answer.string("problem")));
    }
}
