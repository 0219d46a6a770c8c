package io.waypost.dispatcher.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.peer.Located;
import io.waypost.peer.PeerNames;
import io.waypost.text.Printable;
import io.waypost.wire.Frames;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Carries one sender's addressed messages and answers, straight from the read buffer. It remembers the last addressee, so a
 * stream to one peer needs no look-up and no rule. For one thread at a time.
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
    private static final int NO_ANSWER = -1;

    private final Batch batch;
    private final HubSession sender;
    private final Round round;
    private byte[] lastTarget = {};

    /** Where the last addressee is: one of these, unless it has to be looked up. */
    private @Nullable HubInbox lastInbox;

    private @Nullable EnvoySession lastEnvoy;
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
            case Frames.SEND, Frames.ASK -> {
                return send(type, id, frame);
            }
            case Frames.ANSWER -> answer((Waiter.Client) sender.tickets.redeem(frame.readLong()), frame);
            default -> decline(frame.readLong(), frame.readText());
        }
        return true;
    }

    private boolean send(int type, int id, ByteReader frame) {
        byte[] bytes = frame.array();
        int fields = frame.position();
        int timeoutMillis = type == Frames.ASK ? frame.readVarint() : NO_ANSWER;
        int start = frame.position();
        int targetStart = frame.skipSized();
        int messageStart = frame.position();
        batch.messageLimits().check(frame);
        batch.returnIfRefused(bytes, start, frame.limit());
        locate(bytes, targetStart, messageStart);
        if (type == Frames.ASK && id == Frames.UNCONFIRMED) {
            throw ErrorCode.INVALID.because("A request to a peer needs an id for its answer.");
        }
        if (lastEnvoy != null) {
            round.ship(lastEnvoy, type, idAbroad(lastEnvoy, id, timeoutMillis), bytes, fields, frame.limit());
        } else if (lastInbox != null) {
            deliver(lastInbox, id, timeoutMillis, bytes, messageStart, frame.limit());
        } else {
            return false;
        }
        return true;
    }

    private int idAbroad(EnvoySession envoy, int id, int timeoutMillis) {
        if (id == Frames.UNCONFIRMED) {
            envoy.checkOpen();
            return id;
        }
        return envoy.issue(waiter(id), timeoutMillis == NO_ANSWER ? Tickets.NO_TIMEOUT : timeoutMillis);
    }

    private Waiter waiter(int id) {
        sender.answers.checkRoom();
        // A client that does not read its answers is held by its own outbox.
        sender.valve.holdIfFull(sender.credit);
        return new Waiter.Client(sender, id);
    }

    private void deliver(HubInbox inbox, int id, int timeoutMillis, byte[] bytes, int from, int to) {
        if (timeoutMillis == NO_ANSWER) {
            if (!round.letter(inbox, Frames.NO_TICKET, bytes, from, to)) {
                throw notTaken(inbox);
            }
            batch.confirm(1);
            return;
        }
        Tickets tickets = inbox.session.tickets;
        long ticket = tickets.issue(waiter(id), timeoutMillis);
        // A ticket that has gone meanwhile has had its refusal.
        if (ticket == Frames.NO_TICKET
                || (!round.letter(inbox, ticket, bytes, from, to) && tickets.redeem(ticket) != null)) {
            throw notTaken(inbox);
        }
    }

    private static WaypostException notTaken(HubInbox inbox) {
        return ErrorCode.UNDELIVERABLE.because(
                (inbox.session.isOpen() ? "%s is too far behind, and is being skipped." : "%s has left.")
                        .formatted(inbox.session));
    }

    /** Finds neither an inbox nor an envoy while the addressee may be about to listen. */
    @SuppressWarnings("ReferenceEquality") // A change of rules replaces the object.
    private void locate(byte[] bytes, int from, int to) {
        Exchange exchange = sender.exchange;
        long version = exchange.directory.version();
        Permissions permissions = sender.permissions();
        if ((lastInbox != null || lastEnvoy != null)
                && version == lastVersion
                && permissions == lastPermissions
                && Arrays.equals(lastTarget, 0, lastTarget.length, bytes, from, to)) {
            return;
        }
        lastInbox = null;
        lastEnvoy = null;
        String target = PeerNames.checkTarget(new String(bytes, from, to - from, UTF_8));
        Optional<Located> elsewhere = batch.elsewhere(target);
        if (elsewhere.isPresent()) {
            lastEnvoy = exchange.envoys.toward(sender, elsewhere.get());
            sender.hubsWrittenTo.add(lastEnvoy.hub);
        } else {
            lastInbox = exchange.directory.inboxFor(sender, Located.seenFrom(batch.hub(), target));
        }
        lastTarget = Arrays.copyOfRange(bytes, from, to);
        lastVersion = version;
        lastPermissions = permissions;
    }

    private void answer(Waiter.@Nullable Client asker, ByteReader frame) {
        int start = frame.position();
        try {
            batch.messageLimits().check(frame);
        } catch (WaypostException e) {
            if (asker != null) {
                Tickets.refuse(
                        asker,
                        ErrorCode.DECLINED.because(
                                "%s sent an answer that the hub refused. %s".formatted(sender, e.getMessage())));
            }
            throw e;
        }
        boolean passedOn =
                asker != null && round.respond(asker.session(), asker.id(), frame.array(), start, frame.limit());
        if (asker != null && !passedOn) {
            Tickets.refuse(asker, ErrorCode.UNDELIVERABLE.because("%s left as it answered.".formatted(sender)));
        }
        settle(passedOn);
    }

    private void decline(long ticket, String reason) {
        String shown = reason.substring(0, Math.min(reason.length(), LONGEST_REASON));
        settle(sender.tickets.fail(
                ticket, ErrorCode.DECLINED.because("%s declined: %s".formatted(sender, Printable.escape(shown)))));
    }

    /** An answer that nobody waits for is no mistake of its sender's. */
    private void settle(boolean passedOn) {
        if (!passedOn) {
            sender.tally.dropped(
                    Tally.Count.UNFORWARDABLE, "late_reply", 1, "Nobody was waiting for its reply any more.");
        }
        batch.confirm(passedOn ? 1 : 0);
    }
}
