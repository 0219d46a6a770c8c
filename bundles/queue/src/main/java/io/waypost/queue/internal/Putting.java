package io.waypost.queue.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.Deferred;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Principal;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.message.Stamp;
import io.waypost.queue.Name;
import io.waypost.queue.internal.engine.Engine;
import io.waypost.queue.internal.engine.Put;
import io.waypost.queue.internal.engine.Queues;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueNames;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Checks puts on the reading thread, and hands them to the engine.
 *
 * <pre>
 * PUT = id:varint  producer:i64  sequence:i64  unanswered:varint  flags:u8  name:text
 *       [ delayMillis:i64  timeToLiveMillis:i64  key:text ]
 *       message | { message:bytes } | { entry }
 * </pre>
 */
final class Putting {

    private static final int LAYOUTS = QueueFrames.BATCH | QueueFrames.ENTRIES;
    private static final int KNOWN_FLAGS = LAYOUTS | QueueFrames.MAILBOX | QueueFrames.OPTIONS | QueueFrames.EXISTING;

    /** What an entry of a batch takes on the heap beyond its bytes. */
    static final int ENTRY_OVERHEAD = 128;

    private final Engine engine;
    private final Homes homes;
    private final Clients clients;
    private final Access access;

    Putting(Engine engine, Homes homes, Clients clients, Access access) {
        this.engine = engine;
        this.homes = homes;
        this.clients = clients;
        this.access = access;
    }

    void put(Request request, ByteReader frame) {
        int start = frame.position();
        Put.Serial serial = readSerial(frame);
        int flagsAt = frame.position();
        int flags = frame.readByte();
        if ((flags & ~KNOWN_FLAGS) != 0 || (flags & LAYOUTS) == LAYOUTS) {
            throw ErrorCode.INVALID.because("This hub does not know the flags %d of a put.".formatted(flags));
        }
        Client client = clients.of(request.session());
        Client.Target target = client.target(request, frame, flags & (QueueFrames.MAILBOX | QueueFrames.EXISTING));
        if ((flags & QueueFrames.ENTRIES) != 0
                && (target.hub() != null || request.session().principal().kind() == Principal.Kind.HUB)) {
            throw ErrorCode.INVALID.because("An import cannot go to another hub. Connect to that one.");
        }
        Stamp stamp = client.stamp();
        boolean hasOptions = (flags & QueueFrames.OPTIONS) != 0;
        long delay = hasOptions ? readMillis(frame) : 0;
        long timeToLive = hasOptions ? readMillis(frame) : 0;
        String key = hasOptions ? readKey(frame) : "";
        if (target.name().isMailbox() && (delay > 0 || (flags & QueueFrames.ENTRIES) != 0)) {
            throw ErrorCode.INVALID.because("A mailbox is first in, first out, and takes no delay and no import.");
        }
        long available = hasOptions ? stamp.time().toEpochMilli() + delay : 0;
        long due = delay > 0 ? available : Entry.UNSET;
        long expires = timeToLive > 0 ? available + timeToLive : Entry.UNSET;
        MessageLimits limits = request.messageLimits();
        List<Entry> entries = switch (flags & LAYOUTS) {
            case QueueFrames.ENTRIES -> readImport(request, frame, stamp);
            case QueueFrames.BATCH ->
                readAll(frame, () -> {
                    ByteReader message = new ByteReader().wrap(frame.array(), frame.skipSized(), frame.position());
                    return new Entry(Message.read(message, limits, stamp), "", due, expires, null);
                });
            default -> List.of(new Entry(Message.read(frame, limits, stamp), "", due, expires, null));
        };
        if (target.hub() == null) {
            submit(request, new Put(target.name(), target.caller(), serial, key, entries));
            return;
        }
        if (target.caller().creationDenial().get().isPresent()) {
            frame.array()[flagsAt] = (byte) (flags | QueueFrames.EXISTING);
        }
        request.forward(target.hub(), frame.array(), start, frame.limit());
    }

    private void submit(Request request, Put put) {
        boolean certain = !put.name().isMailbox()
                || access.authorizer().hasAccount(QueueNames.ownerOf(put.name().text()));
        ExternalHome external = homes.externalOf(put.name());
        if (external != null) {
            submit(request, put, external, certain);
            return;
        }
        byte[] witness = request.witness();
        engine.submit(defer(request, put), queues -> {
            if (!certain && !hasOwner(queues, put.name())) {
                throw ownerless(put.name());
            }
            return queues.intake.once(witness, () -> queues.intake.put(put));
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    private void submit(Request request, Put put, ExternalHome external, boolean certain) {
        external.check(put);
        Deferred answer = defer(request, put);
        if (certain) {
            external.put(put, answer);
            return;
        }
        engine.call(queues -> hasOwner(queues, put.name())).whenComplete((owned, failure) -> {
            if (Boolean.TRUE.equals(owned)) {
                external.put(put, answer);
            } else {
                engine.refuse(answer, failure == null ? ownerless(put.name()) : failure);
            }
        });
    }

    private static Deferred defer(Request request, Put put) {
        return request.defer(ENTRY_OVERHEAD * put.entries().size());
    }

    private static boolean hasOwner(Queues queues, Name mailbox) {
        return queues.intake.hasOwner(QueueNames.ownerOf(mailbox.text()));
    }

    private static WaypostException ownerless(Name mailbox) {
        return ErrorCode.UNDELIVERABLE.because("The %s has no owner: there is no user %s."
                .formatted(mailbox, Printable.quote(QueueNames.ownerOf(mailbox.text()))));
    }

    private static Put.Serial readSerial(ByteReader frame) {
        long producer = frame.readLong();
        long sequence = frame.readLong();
        int unanswered = frame.readVarint();
        if (producer != 0
                && (sequence < unanswered
                        || sequence > Long.MAX_VALUE / 4
                        || unanswered > QueueFrames.MOST_UNANSWERED)) {
            throw ErrorCode.INVALID.because(
                    "A put's sequence may be at most %d past its producer's oldest unanswered one, which is not negative."
                            .formatted(QueueFrames.MOST_UNANSWERED));
        }
        return new Put.Serial(producer, sequence, sequence - unanswered);
    }

    static long readMillis(ByteReader frame) {
        return QueueFrames.millisOf(Duration.ofMillis(frame.readLong()));
    }

    private static String readKey(ByteReader frame) {
        byte[] key = frame.readSized();
        if (key.length > QueueFrames.LONGEST_KEY || !Utf8.isValid(key, 0, key.length)) {
            throw ErrorCode.LIMIT.because(
                    "An idempotency key is UTF-8 of at most %d bytes.".formatted(QueueFrames.LONGEST_KEY));
        }
        return new String(key, UTF_8);
    }

    private static List<Entry> readAll(ByteReader frame, Supplier<Entry> next) {
        List<Entry> entries = new ArrayList<>();
        while (frame.remaining() > 0) {
            QueueFrames.checkBatch(entries.size() + 1);
            entries.add(next.get());
        }
        return entries;
    }

    /** An entry that names no user is the importer's. */
    private static List<Entry> readImport(Request request, ByteReader frame, Stamp own) {
        Access.check(request.session(), Operation.CALL, QueueNames.IMPORT);
        return readEntries(
                frame,
                request.messageLimits(),
                entry -> entry.stamp().sender().user().isEmpty()
                        ? new Entry(
                                entry.message().withStamp(own),
                                entry.topic(),
                                entry.due(),
                                entry.expires(),
                                entry.deadLetter())
                        : entry);
    }

    static List<Entry> readEntries(ByteReader frame, MessageLimits limits, UnaryOperator<Entry> stamping) {
        EntryCodec codec = new EntryCodec(limits);
        return readAll(frame, () -> {
            Entry entry = codec.read(frame);
            if (entry.due() < 0
                    || entry.expires() < 0
                    || Math.max(entry.due(), entry.expires()) > 100 * QueueFrames.LONGEST_MILLIS) {
                throw ErrorCode.INVALID.because("An entry is due or expires before 1970, or in the far future.");
            }
            return stamping.apply(entry);
        });
    }
}
