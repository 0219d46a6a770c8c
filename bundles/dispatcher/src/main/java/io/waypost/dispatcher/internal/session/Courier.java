package io.waypost.dispatcher.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.peer.PeerNames;
import io.waypost.text.Printable;
import io.waypost.wire.Frames;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Carries one sender's addressed messages and answers, straight from the read buffer. It remembers the last addressee, so
 * a stream to one peer needs no look-up and no rule. For one thread at a time.
 *
 * <pre>
 * SEND    = id:varint  to:text  message
 * ASK     = id:varint  timeoutMillis:varint  to:text  message
 * ANSWER  = id:varint  ticket:i64  message
 * DECLINE = id:varint  ticket:i64  reason:text
 * </pre>
 */
final class Courier {

    private static final int LONGEST_REASON = 1000;

    private final Batch batch;
    private final HubSession sender;
    private final Round round;
    private byte[] lastTarget = {};
    private @Nullable HubInbox lastInbox;
    private @Nullable Permissions lastPermissions;
    private long lastVersion;

    Courier(Batch batch, HubSession sender, Round round) {
        this.batch = batch;
        this.sender = sender;
        this.round = round;
    }

    /** Returns false if the request has to wait. */
    boolean handle(int type, int id, ByteReader frame) {
        switch (type) {
            case Frames.SEND -> {
                return send(frame, id, -1);
            }
            case Frames.ASK -> {
                return send(frame, id, frame.readVarint());
            }
            case Frames.ANSWER -> answer(sender.tickets.redeem(frame.readLong()), frame);
            default -> {
                long ticket = frame.readLong();
                String reason = frame.readText();
                decline(sender.tickets.redeem(ticket), reason);
            }
        }
        return true;
    }

    /** A negative time-out is for a message that wants no answer. */
    private boolean send(ByteReader frame, int id, int timeoutMillis) {
        byte[] bytes = frame.array();
        int start = frame.position();
        int targetStart = frame.skipSized();
        int messageStart = frame.position();
        batch.messageLimits().check(frame);
        batch.returnIfRefused(bytes, start, frame.limit());
        HubInbox inbox = inboxOf(bytes, targetStart, messageStart);
        if (inbox == null) {
            return false;
        }
        if (timeoutMillis < 0) {
            if (!round.letter(inbox, Frames.NO_TICKET, bytes, messageStart, frame.limit())) {
                throw notTaken(inbox);
            }
            batch.confirm(1);
            return true;
        }
        if (id == Frames.UNCONFIRMED) {
            throw ErrorCode.INVALID.because("A request to a peer needs an id for its answer.");
        }
        sender.answers.checkRoom();
        // A client that does not read its answers is held by its own outbox.
        sender.valve.holdIfFull(sender.credit);
        Tickets tickets = inbox.session.tickets;
        long ticket = tickets.issue(sender, id, timeoutMillis);
        // A ticket that has gone meanwhile has had its refusal.
        if (ticket == Frames.NO_TICKET
                || (!round.letter(inbox, ticket, bytes, messageStart, frame.limit())
                        && tickets.redeem(ticket) != null)) {
            throw notTaken(inbox);
        }
        return true;
    }

    private static WaypostException notTaken(HubInbox inbox) {
        return ErrorCode.UNDELIVERABLE.because(
                (inbox.session.isOpen() ? "%s is too far behind, and is being skipped." : "%s has left.")
                        .formatted(inbox.session));
    }

    /** Returns null while the addressee may be about to listen. */
    @SuppressWarnings("ReferenceEquality") // A change of rules replaces the object.
    private @Nullable HubInbox inboxOf(byte[] bytes, int from, int to) {
        Directory directory = sender.exchange.directory;
        long version = directory.version();
        Permissions permissions = sender.permissions();
        if (lastInbox == null
                || version != lastVersion
                || permissions != lastPermissions
                || !Arrays.equals(lastTarget, 0, lastTarget.length, bytes, from, to)) {
            lastInbox = null;
            lastInbox = directory.inboxFor(sender, PeerNames.checkTarget(new String(bytes, from, to - from, UTF_8)));
            lastTarget = Arrays.copyOfRange(bytes, from, to);
            lastVersion = version;
            lastPermissions = permissions;
        }
        return lastInbox;
    }

    private void answer(Tickets.@Nullable Ticket ticket, ByteReader frame) {
        int start = frame.position();
        try {
            batch.messageLimits().check(frame);
        } catch (WaypostException e) {
            if (ticket != null) {
                refuseAsker(ticket, "%s sent an answer that the hub refused. %s".formatted(sender, e.getMessage()));
            }
            throw e;
        }
        boolean passedOn =
                ticket != null && round.respond(ticket.asker(), ticket.id(), frame.array(), start, frame.limit());
        if (ticket != null && !passedOn && ticket.asker().isOpen()) {
            ticket.asker()
                    .answers
                    .refuse(ticket.id(), ErrorCode.UNDELIVERABLE.because("%s left as it answered.".formatted(sender)));
        }
        settle(passedOn);
    }

    private void decline(Tickets.@Nullable Ticket ticket, String reason) {
        if (ticket != null) {
            String shown = reason.substring(0, Math.min(reason.length(), LONGEST_REASON));
            refuseAsker(ticket, "%s declined: %s".formatted(sender, Printable.escape(shown)));
        }
        settle(ticket != null);
    }

    private static void refuseAsker(Tickets.Ticket ticket, String sentence) {
        ticket.asker().answers.refuse(ticket.id(), ErrorCode.DECLINED.because(sentence));
    }

    /** An answer that nobody waits for is no mistake of its sender's. */
    private void settle(boolean passedOn) {
        if (!passedOn) {
            sender.tally.add(Tally.Count.UNFORWARDABLE, 1);
        }
        batch.confirm(passedOn ? 1 : 0);
    }
}
