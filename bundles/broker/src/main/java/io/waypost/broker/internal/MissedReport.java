package io.waypost.broker.internal;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import io.waypost.wire.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns one other hub's report of lost publications into a gap for each listener that they were for. */
final class MissedReport {

    /** What a listener has missed. Its filters might have passed over some. */
    private static final class Loss {
        long count;
        boolean exact = true;
    }

    private final Map<Route.Listener, Loss> losses = new HashMap<>();

    /** Takes a MISSED frame, and returns whether the report has ended with it. */
    boolean add(Registry registry, String hub, ByteReader frame) {
        String topic = frame.readText();
        long count = frame.readLong();
        if (!topic.isEmpty()) {
            registry.on(topic).collect(Collectors.groupingBy(Route::listener)).forEach((listener, routes) -> {
                Loss loss = losses.computeIfAbsent(listener, none -> new Loss());
                loss.count += Math.max(0, count);
                loss.exact &= routes.stream().anyMatch(route -> route.id != Route.IN_INDEX);
            });
            return false;
        }
        WaypostException given = Frames.readFailure(frame);
        // The words may be that hub's, and must not pass for another's.
        String name = "The hub " + Printable.quote(hub);
        WaypostException reason = given.getMessage().startsWith(name)
                ? given
                : given.code().because("On the way from %s: %s".formatted(Printable.quote(hub), given.getMessage()));
        if (count == HubFrames.UNCOUNTED) {
            for (Client client : registry.clients()) {
                client.snapshot().forEach(entry -> losses.put(entry.route().listener(), new Loss()));
            }
        }
        losses.forEach((listener, loss) -> tell(listener, loss, reason));
        return true;
    }

    private static void tell(Route.Listener listener, Loss loss, WaypostException reason) {
        boolean counted = loss.exact && loss.count > 0;
        String bound = counted || loss.count == 0
                ? ""
                : " Up to %d of its messages were for this listener.".formatted(loss.count);
        Message.Builder notice = Message.builder()
                .attribute("inbox", listener.inbox())
                .attribute("code", reason.code().number())
                .attribute("reason", Printable.shorten(reason.getMessage()) + bound);
        if (counted) {
            notice.attribute("count", loss.count);
        }
        listener.session().notice(Names.SKIPPED, notice.build());
    }
}
