package io.waypost.queue.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.message.Stamp;
import io.waypost.peer.Located;
import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueNames;
import io.waypost.text.Utf8;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is kept of one session between its requests, which come one at a time. */
final class Client {

    /**
     * A queue that the client may put to.
     *
     * @param hub where it is, unless that is here
     */
    @SuppressWarnings("ArrayRecordComponent") // Targets are never compared.
    record Target(
            byte[] encoded,
            int flags,
            Name name,
            Caller caller,
            @Nullable String hub) {}

    final Session session;

    /** Its working memory for matching bindings. */
    @Nullable
    BindingSearch search;

    private @Nullable Permissions checkedUnder;
    private @Nullable Target last;
    private @Nullable Stamp stamp;
    private long stampMillis;

    Client(Session session) {
        this.session = session;
    }

    /** Reads a name, and checks that the client may put to it or tell it. */
    @SuppressWarnings("ReferenceEquality") // A change of rules replaces the object.
    Target target(Request request, ByteReader frame, int flags) {
        int from = frame.skipSized();
        Permissions permissions = session.permissions();
        if (last != null
                && checkedUnder == permissions
                && last.flags == flags
                && Arrays.equals(last.encoded, 0, last.encoded.length, frame.array(), from, frame.position())) {
            return last;
        }
        byte[] encoded = Arrays.copyOfRange(frame.array(), from, frame.position());
        boolean mailbox = (flags & QueueFrames.MAILBOX) != 0;
        // Nobody puts to a gateway's queue.
        String text = mailbox ? decode(encoded) : QueueNames.checkQueue(decode(encoded));
        Optional<Located> elsewhere = request.elsewhere(text);
        String seen = Located.seenFrom(request.hub(), text);
        Name name = Name.of(elsewhere.map(Located::name).orElse(seen), mailbox);
        Access.check(session, mailbox ? Operation.TELL : Operation.PUT, seen);
        Caller caller = (flags & QueueFrames.EXISTING) != 0 && !mailbox
                ? Access.withoutCreation(session)
                : Access.caller(session, new Name(seen, mailbox));
        checkedUnder = permissions;
        last = new Target(
                encoded, flags, name, caller, elsewhere.map(Located::hub).orElse(null));
        return last;
    }

    static String decode(byte[] name) {
        if (!Utf8.isValid(name, 0, name.length)) {
            throw ErrorCode.INVALID.because("The name of a queue or mailbox must be UTF-8.");
        }
        return new String(name, UTF_8);
    }

    /** Messages that arrive in the same millisecond share one. */
    Stamp stamp() {
        long now = System.currentTimeMillis();
        if (stamp == null || now != stampMillis || !stamp.sender().equals(session.sender())) {
            stampMillis = now;
            stamp = Entry.stampOf(session.sender(), now);
        }
        return stamp;
    }
}
