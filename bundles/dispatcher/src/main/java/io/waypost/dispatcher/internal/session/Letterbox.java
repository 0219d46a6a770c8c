package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.internal.flow.Memory;
import io.waypost.dispatcher.internal.flow.Outbox;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.text.Printable;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where one session takes addressed messages, if it does, and how the hub itself writes to it. Any thread may call it. */
final class Letterbox {

    /** A client is listed as soon as it connects, a moment before it can listen. What is sent to it meanwhile waits. */
    private static final long GRACE_NANOS = Duration.ofSeconds(2).toNanos();

    private final HubSession session;
    private final long connected = System.nanoTime();
    private volatile @Nullable HubInbox inbox;
    private volatile boolean everOpen;

    Letterbox(HubSession session) {
        this.session = session;
    }

    /** The sender of what the hub itself sends. */
    static Sender theHub(String name) {
        return new Sender(name, Principal.hub(name, Set.of()).user(), name, "");
    }

    @Nullable
    HubInbox inbox() {
        return inbox;
    }

    boolean mayOpenSoon() {
        return !everOpen && System.nanoTime() - connected < GRACE_NANOS;
    }

    void open(int id) {
        replace(session.inboxes.open(id));
        everOpen = true;
        // Checked afterwards, so that a change of rules cannot fall between the check and the opening.
        if (!session.may(Operation.NAME, session.chosenName)) {
            close();
            throw denial();
        }
    }

    void close() {
        replace(null);
    }

    private void replace(@Nullable HubInbox next) {
        HubInbox old;
        synchronized (this) {
            old = inbox;
            inbox = next;
        }
        session.exchange.directory.changed();
        if (old != null) {
            old.release();
        }
    }

    /** Closes if the rules no longer let the client have its name. */
    void review() {
        HubInbox current = inbox;
        if (current != null && !session.may(Operation.NAME, session.chosenName)) {
            close();
            lose(current.id, denial());
        }
    }

    private WaypostException denial() {
        return Operation.NAME.denial(session.principal(), session.chosenName);
    }

    /** Tells the client that nothing more comes to that inbox until it asks again. */
    void lose(int id, WaypostException reason) {
        session.notice(
                Names.INBOX_LOST,
                Message.builder()
                        .attribute("inbox", id)
                        .attribute("code", reason.code().number())
                        .attribute("reason", Printable.escape(reason.getMessage()))
                        .build());
    }

    void send(Message message) {
        try {
            session.exchange.limits().message().check(message);
        } catch (WaypostException e) {
            session.tally.dropped(Tally.Count.SENT_CORRUPTED, "over_limit", 1, e.getMessage());
            throw e;
        }
        HubInbox current = inbox;
        if (current == null || current.level() != Memory.Level.ROOM || !write(current.id, message)) {
            String reason = "%s has left, is not listening or has no room.".formatted(session);
            session.tally.dropped(Tally.Count.SENT_DROPPED, "not_listening", 1, reason);
            throw ErrorCode.UNDELIVERABLE.because(reason);
        }
    }

    /** Sends a message from the hub to any inbox. Nothing slows the hub, so it returns false if there is no room at all. */
    boolean write(int id, Message message) {
        if (!session.isOpen() || session.level() == Memory.Level.BRIMMING) {
            return false;
        }
        String hub = session.exchange.limits().hubName();
        ByteWriter header = new ByteWriter();
        ByteWriter encoded = new ByteWriter();
        message.writeTo(encoded);
        Round.beginLetter(header, id, Frames.NO_TICKET);
        Round.endHeader(header, encoded.size());
        byte[] stamp = Round.stamp(theHub(hub), List.of(), System.currentTimeMillis());
        Outbox.Added added = session.line.outbox.deliver(
                session.nextRound(), stamp, header, encoded.array(), 0, encoded.size(), null);
        session.line.connection.flush();
        return added != Outbox.Added.NOT;
    }
}
