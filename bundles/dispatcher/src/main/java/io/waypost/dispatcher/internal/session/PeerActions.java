package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.message.Message;
import io.waypost.peer.Located;
import io.waypost.peer.PeerNames;
import io.waypost.text.Printable;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Names;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The built-in actions by which clients find, watch and link each other. */
final class PeerActions implements ActionHandler {

    private static final TopicPattern EVERY_NAME = new TopicPattern("#");

    private final Exchange exchange;

    PeerActions(Exchange exchange) {
        this.exchange = exchange;
    }

    @Override
    public Set<String> actions() {
        return Names.PEER_ACTIONS;
    }

    @Override
    public CompletableFuture<Message> handle(ActionCall call) {
        HubSession caller = (HubSession) call.caller();
        Message request = call.request();
        Message answer = Message.EMPTY;
        switch (call.action()) {
            case Names.PEER_LIST -> answer = list(caller, request);
            case Names.WATCH -> {
                checkMayList(caller);
                exchange.presence.watch(caller, inbox(request));
            }
            case Names.WATCH_SUSPEND -> exchange.presence.suspend(caller, inbox(request), true);
            case Names.WATCH_RESUME -> exchange.presence.suspend(caller, inbox(request), false);
            case Names.UNWATCH -> exchange.presence.stop(caller, inbox(request));
            case Names.LISTEN -> caller.letterbox.open(inbox(request));
            case Names.UNLISTEN -> caller.letterbox.close();
            case Names.LINK -> answer = link(caller, target(request));
            default -> answer = unlink(caller, target(request));
        }
        return CompletableFuture.completedFuture(answer);
    }

    private static int inbox(Message request) {
        long inbox = request.integer("inbox");
        if (inbox < 0 || inbox > Integer.MAX_VALUE) {
            throw ErrorCode.INVALID.because("An inbox's number is from 0 to 2^31 - 1.");
        }
        return (int) inbox;
    }

    private String target(Message request) {
        return Located.seenFrom(exchange.limits().hubName(), PeerNames.checkTarget(request.string("peer")));
    }

    private static void checkMayList(HubSession caller) {
        if (caller.permissions().reach(Operation.LIST, EVERY_NAME) == Permissions.Reach.NONE) {
            throw Operation.LIST.denial(caller.principal(), EVERY_NAME.text());
        }
    }

    private Message list(HubSession caller, Message request) {
        checkMayList(caller);
        Stream<Card> found = request.has("peer")
                ? find(target(request))
                : Stream.concat(exchange.directory.all().stream().map(Card::of), exchange.envoys.clients());
        return Message.of(
                "peers",
                found.filter(card -> !card.who().address().equals(caller.address())
                                && caller.may(Operation.LIST, card.who().name()))
                        .map(card -> card.seenBy(caller).toGroup())
                        .toList());
    }

    private Stream<Card> find(String target) {
        return Located.parse(target).isEmpty()
                ? exchange.directory.find(target).stream().map(Card::of)
                : exchange.envoys
                        .clients()
                        .filter(card -> target.equals(card.who().name())
                                || target.equals(card.who().address()));
    }

    private Message link(HubSession caller, String target) {
        if (Located.parse(target).isPresent()) {
            throw ErrorCode.INVALID.because(
                    "Only clients of one hub can be linked, and %s is on another.".formatted(Printable.quote(target)));
        }
        HubSession other = exchange.directory.partnerFor(caller, target);
        exchange.links.link(caller, other, true);
        // The rules may have changed since they were asked.
        exchange.links.review(caller);
        return Message.of(other.seenBy(caller).toGroup());
    }

    private Message unlink(HubSession caller, String target) {
        int count = 0;
        for (HubSession other : exchange.directory.find(target)) {
            count += exchange.links.unlink(caller, other, "%s ended the link.".formatted(caller)) ? 1 : 0;
        }
        return Message.of("count", count);
    }
}
