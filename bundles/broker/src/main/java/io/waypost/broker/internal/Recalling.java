package io.waypost.broker.internal;

import io.waypost.ErrorCode;
import io.waypost.broker.BodySerializer;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.Outlet;
import io.waypost.dispatcher.Request;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.topic.TopicName;
import io.waypost.wire.Frames;
import java.util.Iterator;
import java.util.Optional;

/**
 * Delivers the retained messages that a subscription matches, under the stamps that they had. It goes on whenever the client
 * has room, and a newer message of a topic never comes before the retained one.
 *
 * <pre>
 * RECALL = id:varint  subscription:varint
 * </pre>
 */
final class Recalling {

    /** How far a recall has come. */
    record Progress(String lastTopic, int count) {

        static final Progress NONE = new Progress("", 0);
    }

    private final Registry registry;
    private final Retained retained;

    Recalling(Registry registry, Retained retained) {
        this.registry = registry;
        this.retained = retained;
    }

    boolean recall(Request request, ByteReader frame, Hooks hooks) {
        if (!request.isOffloaded()) {
            return false;
        }
        Client client = registry.clientOf(request.session());
        Progress progress = client.recalled;
        client.recalled = Progress.NONE;
        Entry entry = entryOf(client, frame.readVarint());
        retained.prepare(true);
        Filter filter = entry.condition() == null
                ? Filter.everything()
                : entry.condition().filter();
        Optional<BodySerializer> serializer = hooks.serializerOf(request, client);
        Outlet outlet = client.session.outlet();
        Iterator<Retained.Kept> all = retained.matching(entry.pattern(), progress.lastTopic);
        while (outlet.hasRoom() && all.hasNext()) {
            Retained.Kept kept = all.next();
            boolean sent = false;
            if (kept.hasExpired()) {
                retained.expire(kept);
            } else if (entry.route().mayRead(TopicName.of(kept.topic())) && filter.matches(kept.message())) {
                ByteWriter frames = framesOf(entry, kept, convert(request, serializer, kept.message()));
                sent = retained.ifCurrent(kept, () -> outlet.add(frames, 1));
            }
            progress = new Progress(kept.topic(), progress.count + (sent ? 1 : 0));
        }
        if (all.hasNext()) {
            client.recalled = progress;
            outlet.flush();
            return false;
        }
        outlet.flush();
        request.confirm(progress.count);
        return true;
    }

    private static Entry entryOf(Client client, int id) {
        synchronized (client) {
            Entry entry = client.entries.get(id);
            if (entry == null || entry.route().tracker != null) {
                throw ErrorCode.INVALID.because(
                        "Retained messages can be recalled only for an open subscription that is no sequence.");
            }
            return entry;
        }
    }

    private static Message convert(Request request, Optional<BodySerializer> serializer, Message message) {
        return serializer
                .map(own -> request.callOut("A body serializer", () -> message.withBody(own.toClient(message.body()))))
                .orElse(message);
    }

    private static ByteWriter framesOf(Entry entry, Retained.Kept kept, Message message) {
        ByteWriter out = new ByteWriter(message.size() + 256);
        int stamp = Frames.begin(out, Frames.STAMP);
        kept.sender().writeTo(out.writeLong(kept.millis()));
        Frames.end(out, stamp);
        int delivery = Frames.begin(out, Frames.DELIVER);
        out.writeVarint(entry.route().key.inbox()).writeVarint(1).writeVarint(entry.id());
        message.writeTo(out.writeText(kept.topic()));
        Frames.end(out, delivery);
        return out;
    }
}
