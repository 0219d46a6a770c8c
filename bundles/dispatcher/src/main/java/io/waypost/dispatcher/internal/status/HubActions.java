package io.waypost.dispatcher.internal.status;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.HubStatus;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.internal.session.ClientOrder;
import io.waypost.dispatcher.internal.session.Exchange;
import io.waypost.dispatcher.internal.session.SessionControl;
import io.waypost.message.Message;
import io.waypost.peer.PeerNames;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import io.waypost.wire.Excerpt;
import io.waypost.wire.Names;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The built-in actions by which clients look at the hub and manage it. */
public record HubActions(HubStatus status, Exchange exchange, SessionControl sessions) implements ActionHandler {

    @Override
    public Set<String> actions() {
        return Set.of(
                Names.IDENTIFY,
                Names.STATUS,
                Names.CLIENT_LIST,
                Names.CLIENT_DISCONNECT,
                Names.LOSS_LIST,
                Names.ACTION_LIST);
    }

    @Override
    public CompletableFuture<Message> handle(ActionCall call) {
        return CompletableFuture.completedFuture(
                switch (call.action()) {
                    case Names.IDENTIFY -> status.identity();
                    case Names.STATUS -> status(call);
                    case Names.CLIENT_LIST -> clients(call.request());
                    case Names.LOSS_LIST ->
                        Message.of("losses", exchange.losses().describe(Excerpt.of(call.request())));
                    case Names.ACTION_LIST ->
                        Message.of("actions", exchange.extensions().actions.describe());
                    default -> disconnect(call);
                });
    }

    /** The connections are added only for a caller that may list them. */
    private Message status(ActionCall call) {
        return status.report(isSet(call.request(), "connections")
                && call.caller().permissions().allows(Operation.CALL, TopicName.of(Names.CLIENT_LIST)));
    }

    private Message clients(Message request) {
        ClientOrder order = request.has("order") ? ClientOrder.of(request.string("order")) : ClientOrder.OLDEST;
        return Message.of(
                "clients",
                exchange.roster().describe(order, Excerpt.of(request)),
                "total",
                exchange.roster().size());
    }

    private Message disconnect(ActionCall call) {
        Message request = call.request();
        Session client = sessions.theOnly(PeerNames.checkTarget(request.string("client")));
        String sentence = "User %s disconnected this client%s"
                .formatted(
                        Printable.quote(call.caller().principal().user()),
                        request.has("reason") ? ": " + Printable.quote(request.string("reason")) : ".");
        client.disconnect((isSet(request, "reconnect") ? ErrorCode.DISCONNECTED : ErrorCode.DENIED).because(sentence));
        return Message.of(client.seenBy(call.caller()).toGroup());
    }

    private static boolean isSet(Message request, String flag) {
        return request.has(flag) && request.bool(flag);
    }
}
