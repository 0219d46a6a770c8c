package io.waypost.broker.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.filter.Content;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.topic.TopicName;
import io.waypost.wire.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Feeds publications to the subscriptions that follow a sequence, and delivers the matches that they complete. The last
 * event travels as any delivery does, so a large one is shared among its receivers. The others go before it.
 *
 * <pre>
 * earlier = { event:bytes }
 * event   = time:i64  hub:text  user:text  name:text  address:text  laterHubs:bytes  topic:text  message
 * </pre>
 */
final class Sequences {

    /** Far below the longest frame that a client takes. */
    private static final int MOST_EARLIER_BYTES = 256 << 20;

    private Sequences() {}

    /**
     * Returns whether it delivered a match.
     *
     * @param sharing gives the copy of the event to hold: one that is there already, or the one that it is offered
     * @param bytes from {@code from} to {@code to} holds the topic and the message, as that client is to get them
     */
    static boolean offer(
            Request request,
            Route route,
            int id,
            Content content,
            Function<Supplier<byte[]>, byte[]> sharing,
            byte[] bytes,
            int from,
            int to) {
        Optional<List<byte[]>> completed = requireNonNull(route.tracker)
                .offer(content, () -> sharing.apply(() -> event(request, bytes, from, to)));
        if (completed.isEmpty() || !completed.get().stream().allMatch(event -> route.mayRead(topicOf(event)))) {
            return false;
        }
        long size =
                completed.get().stream().mapToLong(event -> event.length + 5L).sum();
        if (size > MOST_EARLIER_BYTES) {
            tellLoss(route.client.session, id, 1, "A match may hold %d bytes.".formatted(MOST_EARLIER_BYTES));
            return false;
        }
        ByteWriter earlier = new ByteWriter((int) size);
        completed.get().forEach(earlier::writeSized);
        return request.deliverAfter(route.inbox, id, earlier.toArray(), bytes, from, to);
    }

    private static byte[] event(Request request, byte[] bytes, int from, int to) {
        ByteWriter event = new ByteWriter(128).writeLong(System.currentTimeMillis());
        request.session().sender().writeTo(event);
        ByteWriter hubs = new ByteWriter(0);
        request.passed().forEach(hubs::writeText);
        return event.writeSized(hubs.toArray()).write(bytes, from, to).toArray();
    }

    /** The rules may have changed since the event was taken. */
    private static TopicName topicOf(byte[] event) {
        ByteReader in = ByteReader.of(event);
        in.skip(Long.BYTES);
        Sender.read(in);
        in.skipSized();
        return new TopicName().pointAt(event, in.skipSized(), in.position());
    }

    static void tellLoss(Session session, int subscription, int count, String reason) {
        session.notice(
                Names.MATCHES_DROPPED,
                Message.of(Map.of("subscription", subscription, "count", count, "reason", reason)));
    }
}
