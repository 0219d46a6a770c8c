package io.waypost.queue.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.message.Stamp;
import io.waypost.queue.internal.engine.Caller;
import io.waypost.queue.internal.engine.Name;
import io.waypost.queued.Entry;
import io.waypost.text.Utf8;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What is kept of one session between its requests, which come one at a time. */
final class Client {

    /** A queue that the client may put to. */
    @SuppressWarnings("ArrayRecordComponent") // Targets are never compared.
    record Target(byte[] encoded, Name name, Caller caller) {}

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
    Target target(ByteReader frame, boolean mailbox) {
        int from = frame.skipSized();
        Permissions permissions = session.permissions();
        if (last != null
                && checkedUnder == permissions
                && last.name.isMailbox() == mailbox
                && Arrays.equals(last.encoded, 0, last.encoded.length, frame.array(), from, frame.position())) {
            return last;
        }
        byte[] encoded = Arrays.copyOfRange(frame.array(), from, frame.position());
        Name name = nameOf(encoded, mailbox);
        Access.check(session, mailbox ? Operation.TELL : Operation.PUT, name.text());
        checkedUnder = permissions;
        last = new Target(encoded, name, Access.caller(session, name));
        return last;
    }

    static Name nameOf(byte[] encoded, boolean mailbox) {
        if (!Utf8.isValid(encoded, 0, encoded.length)) {
            throw ErrorCode.INVALID.because("The name of a queue or mailbox must be UTF-8.");
        }
        String text = new String(encoded, UTF_8);
        return mailbox ? Name.mailbox(text) : Name.queue(text);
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
