package io.waypost.queue.internal;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.Deferred;
import io.waypost.dispatcher.Request;
import io.waypost.message.Sender;
import io.waypost.message.Stamp;
import io.waypost.peer.Located;
import io.waypost.queue.internal.engine.Engine;
import io.waypost.queue.internal.engine.Mark;
import io.waypost.queue.internal.engine.Put;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueNames;
import io.waypost.wire.HubFrames;
import java.util.List;

/** Takes in what a queue on another hub hands on. {@link HubFrames} has the layout. */
final class Forwarding {

    /** Each hub that hands a message on puts its name before the sender's. */
    private static final int MOST_FORWARDINGS = 16;

    private Forwarding() {}

    static void take(Request request, ByteReader frame, Clients clients, Engine engine) {
        int flags = frame.readByte();
        Client.Target target = clients.of(request.session()).target(request, frame, flags & QueueFrames.EXISTING);
        String hub = request.session().sender().hub();
        String source = new Located(hub, QueueNames.checkQueue(frame.readText())).toString();
        Mark expected = Mark.read(frame);
        Mark next = Mark.read(frame);
        List<Entry> entries = Putting.readEntries(frame, request.messageLimits(), entry -> {
            Sender claimed = entry.stamp().sender();
            checkHops(claimed.name());
            Stamp stamp = Entry.stampOf(
                    Located.checkedSender(hub, claimed.user(), claimed.name(), claimed.address(), ErrorCode.INVALID),
                    entry.stamp().time().toEpochMilli());
            return new Entry(
                    entry.message().withStamp(stamp), entry.topic(), Entry.UNSET, entry.expires(), entry.deadLetter());
        });
        Put put = new Put(target.name(), target.caller(), Put.Serial.NONE, "", entries);
        Deferred answer = request.defer(Putting.ENTRY_OVERHEAD * entries.size());
        engine.reply(
                answer,
                queues -> queues.intake.takeOver(source, expected, next, put).toMessage());
    }

    private static void checkHops(String sender) {
        String rest = sender;
        for (int hops = 1; Located.parse(rest).isPresent(); hops++) {
            if (hops == MOST_FORWARDINGS) {
                throw ErrorCode.INVALID.because(
                        "A message may be handed on %d times. Do the queues forward in a circle?"
                                .formatted(MOST_FORWARDINGS));
            }
            rest = Located.parse(rest).orElseThrow().name();
        }
    }
}
