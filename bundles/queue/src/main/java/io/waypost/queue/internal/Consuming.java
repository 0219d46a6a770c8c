package io.waypost.queue.internal;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.queue.Name;
import io.waypost.queue.internal.engine.Engine;
import io.waypost.queue.internal.engine.Recipient;
import io.waypost.queue.internal.engine.Selector;
import io.waypost.queue.internal.engine.Settlement;
import io.waypost.queue.internal.engine.Terms;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueNames;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts and ends consumers, and passes on what they say.
 *
 * <pre>
 * CONSUME = id:varint  inbox:varint  flags:u8  name:text  group:text  filter:text  leaseMillis:i64  after:i64  limit:i64
 * CANCEL  = id:varint  inbox:varint
 * SETTLE  = id:varint  { inbox:varint  verb:u8  number:i64  offset:i64  [ millis:i64 ]  [ reason:text ] }
 * </pre>
 */
final class Consuming {

    /** A longer request has a filter that is too much work for an I/O thread. */
    private static final int LONGEST_INLINE = 2048;

    private static final int LONGEST_SETTLE = 1 << 20;
    private static final int SETTLEMENT_OVERHEAD = 48;

    private final Engine engine;
    private final Homes homes;
    private final Clients clients;
    private final Selectors selectors;

    Consuming(Engine engine, Homes homes, Clients clients, Selectors selectors) {
        this.engine = engine;
        this.homes = homes;
        this.clients = clients;
        this.selectors = selectors;
    }

    boolean consume(Request request, ByteReader frame) {
        if (frame.remaining() > LONGEST_INLINE && !request.isOffloaded()) {
            return false;
        }
        Session session = clients.of(request.session()).session;
        int inbox = frame.readVarint();
        int flags = frame.readByte();
        if ((flags & ~(QueueFrames.MAILBOX | QueueFrames.ORDERED)) != 0) {
            throw ErrorCode.INVALID.because("This hub does not know the flags %d of a consumer.".formatted(flags));
        }
        Name name = Name.of(Client.decode(frame.readSized()), (flags & QueueFrames.MAILBOX) != 0);
        Access.checkReading(session, name);
        String group = QueueNames.checkGroup(frame.readText());
        Selector selector = selectors.compile(frame.readText());
        if (name.isMailbox()
                && (!group.equals(QueueNames.DEFAULT_GROUP) || !selector.text().isEmpty())) {
            throw ErrorCode.INVALID.because("A mailbox is first in, first out, and has no groups and no filters.");
        }
        boolean ordered = name.isMailbox() || (flags & QueueFrames.ORDERED) != 0;
        Terms terms =
                new Terms(group, selector, ordered, Putting.readMillis(frame), frame.readLong(), frame.readLong());
        Recipient recipient = new SessionRecipient(session, inbox, name);
        ExternalHome external = homes.externalOf(name);
        if (external != null) {
            external.consume(request, inbox, name, terms, recipient);
            return true;
        }
        engine.submit(
                request.defer(0),
                queues -> queues.takers.add(session, inbox, name, Access.user(session, name), terms, recipient));
        return true;
    }

    void cancel(Request request, ByteReader frame) {
        Session session = request.session();
        int inbox = frame.readVarint();
        engine.submit(request.defer(0), queues -> queues.takers.remove(session, inbox) ? 1 : 0);
    }

    void settle(Request request, ByteReader frame) {
        if (frame.remaining() > LONGEST_SETTLE) {
            throw ErrorCode.PROTOCOL.because("A SETTLE may have %d bytes.".formatted(LONGEST_SETTLE));
        }
        List<Settlement> said = new ArrayList<>();
        while (frame.remaining() > 0) {
            said.add(read(frame));
        }
        Session session = request.session();
        engine.submit(request.defer(SETTLEMENT_OVERHEAD * said.size()), queues -> {
            queues.takers.hear(session, said);
            return said.size();
        });
    }

    private static Settlement read(ByteReader frame) {
        int inbox = frame.readVarint();
        int verb = frame.readByte();
        if (verb > QueueFrames.PUT_BACK) {
            throw ErrorCode.PROTOCOL.because("This hub does not know the verb %d of a SETTLE.".formatted(verb));
        }
        long number = frame.readLong();
        long offset = frame.readLong();
        long millis = verb == QueueFrames.RELEASE || verb == QueueFrames.EXTEND ? frame.readLong() : 0;
        String reason = verb == QueueFrames.RELEASE || verb == QueueFrames.REJECT
                ? QueueFrames.shortened(frame.readText())
                : "";
        return new Settlement(
                inbox,
                verb,
                number,
                offset,
                Math.max(QueueFrames.BACK_OFF, Math.min(millis, QueueFrames.LONGEST_MILLIS)),
                reason);
    }
}
