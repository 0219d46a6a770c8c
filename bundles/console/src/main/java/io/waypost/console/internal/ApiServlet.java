package io.waypost.console.internal;

import io.waypost.ErrorCode;
import io.waypost.client.Hub;
import io.waypost.client.Peers;
import io.waypost.message.JsonFields;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import io.waypost.queued.QueueNames;
import io.waypost.wire.Names;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** The JSON endpoints. Each does what the same user's own client could, and no more. */
@SuppressWarnings("serial")
final class ApiServlet extends Endpoint {
    /** A stream has its own copy of the message that it is sending, of that as text, and of the next. */
    private static final int MESSAGES_A_STREAM = 4;

    private final Visitors visitors;

    private final AtomicInteger streams = new AtomicInteger();
    private volatile int maxStreams;

    ApiServlet(Visitors visitors, Failures failures) {
        super(failures);
        this.visitors = visitors;
    }

    /** With 0 it follows from the heap. */
    void setMaxStreams(int most) {
        maxStreams = most;
    }

    @Override
    void serve(Call call) throws IOException, InterruptedException {
        switch (call.route()) {
            case "POST /api/session" -> call.answer(Map.of("token", visitors.openSession(call)));
            case "DELETE /api/session" -> {
                visitors.closeSession(call);
                call.answer(Map.of());
            }
            default -> serve(call, visitors.of(call));
        }
    }

    private void serve(Call call, Visitor visitor) throws IOException, InterruptedException {
        switch (call.route()) {
            case "GET /api/status" -> show(call, visitor, Names.STATUS);
            case "GET /api/clients" -> show(call, visitor, Names.CLIENT_LIST, "order", "count", "search");
            case "GET /api/losses" -> show(call, visitor, Names.LOSS_LIST, "count", "search");
            case "GET /api/subscriptions" ->
                show(call, visitor, Names.SUBSCRIPTION_LIST, "client", "topic", "count", "search");
            case "GET /api/queues" -> show(call, visitor, QueueNames.LIST, "count", "search");
            case "GET /api/mailboxes" -> show(call, visitor, QueueNames.MAILBOX_LIST, "count", "search");
            case "GET /api/topology" -> show(call, visitor, Names.TOPOLOGY);
            case "GET /api/links" -> show(call, visitor, Names.HUB_LINKS);
            case "GET /api/routes" -> show(call, visitor, Names.HUB_ROUTES);
            case "GET /api/presence" -> presence(call, visitor.hub.peers());
            case "GET /api/subscribe" -> subscribe(call, visitor);
            case "GET /api/browse" -> QueueCalls.browse(call, visitor.hub);
            case "POST /api/publish" -> publish(call, visitor.hub);
            case "POST /api/put" -> QueueCalls.put(call, visitor.hub);
            case "POST /api/tell" -> QueueCalls.tell(call, visitor.hub);
            case "POST /api/replay" -> QueueCalls.replay(call, visitor.hub);
            case "POST /api/pause" -> QueueCalls.setPaused(call, visitor, visitors.hubs(), true);
            case "POST /api/resume" -> QueueCalls.setPaused(call, visitor, visitors.hubs(), false);
            case "POST /api/trace" -> trace(call, visitor);
            default -> throw call.unknown();
        }
    }

    private static void show(Call call, Visitor visitor, String action, String... parameters)
            throws IOException, InterruptedException {
        call.answer(visitor.ask(action, call.query(parameters).toRequest()).attributes());
    }

    private void subscribe(Call call, Visitor visitor) throws IOException, InterruptedException {
        long most = maxStreams > 0
                ? maxStreams
                : Math.max(
                        1,
                        Runtime.getRuntime().maxMemory()
                                / MESSAGES_A_STREAM
                                / Math.max(1 << 20, visitor.hub.limits().bytes()));
        call.atEnd(streams::decrementAndGet);
        if (streams.incrementAndGet() > most) {
            throw ErrorCode.UNAVAILABLE.because(
                    "The hub has its limit of %d streams of events (maxStreams).".formatted(most));
        }
        new EventStream(call, visitor).run();
    }

    private static void presence(Call call, Peers peers) throws IOException {
        List<PeerInfo> present =
                call.query("name").text("name").map(peers::list).orElseGet(peers::list);
        call.answer(Map.of("peers", present.stream().map(PeerInfo::toGroup).toList()));
    }

    private static void publish(Call call, Hub hub) throws IOException, InterruptedException {
        JsonFields json = call.message(hub.limits(), "topic", "retain");
        String topic = json.required("topic");
        CompletableFuture<Integer> receivers =
                json.isTrue("retain") ? hub.retain(topic, json.message()) : hub.publishConfirmed(topic, json.message());
        call.answer(Map.of("receivers", Call.await(receivers)));
    }

    private static void trace(Call call, Visitor visitor) throws IOException, InterruptedException {
        JsonFields json = call.message(visitor.hub.limits(), "user", "topic", "search");
        Message message = json.message();
        Message request = Message.of(Map.of(
                "user",
                json.required("user"),
                "topic",
                json.required("topic"),
                "search",
                json.text("search").orElse(""),
                "attributes",
                message.attributes()));
        call.answer(visitor.ask(Names.TRACE, request.withBody(message.body())).attributes());
    }
}
