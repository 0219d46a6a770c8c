package io.waypost.dispatcher.internal.session;

import static java.util.Objects.requireNonNull;

import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.hubs.Shipment;
import io.waypost.dispatcher.hubs.Shipper;
import io.waypost.dispatcher.internal.flow.Credit;
import io.waypost.dispatcher.internal.flow.Outbox;
import io.waypost.dispatcher.internal.flow.SharedBytes;
import io.waypost.dispatcher.internal.flow.Valve;
import io.waypost.message.Sender;
import io.waypost.wire.Frames;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The deliveries that one sender makes between two flushes. They share a stamp, and each receiver that they touch is
 * written to once, however many they are. For one thread at a time.
 *
 * <pre>
 * STAMP    = time:i64  hub:text  user:text  name:text  address:text  { hub:text }
 * DELIVER  = inbox:varint  count:varint { subscription:varint }  [ preface:bytes ]  topic:text  message
 * LETTER   = inbox:varint  ticket:i64  message
 * RESPONSE = id:varint  message
 * </pre>
 */
final class Round {

    /** A round ends early at these sizes, so that a wide fan-out stays in the cache and within the budget. */
    private static final int MOST_BYTES = 4 << 20;

    private static final int MOST_SESSIONS = 256;
    private static final int MOST_INBOXES = 8192;

    /** Below this, a copy is cheaper than a link. */
    private static final int LINKED = 16 * 1024;

    /** Nothing can hold a sender in the middle of a message, so one that has been copied very often is linked sooner. */
    private static final int LINKED_IN_WIDE_FAN_OUT = 256;

    private static final int TIME_OFFSET = Frames.LENGTH_BYTES + 1;

    private final HubSession sender;

    private ByteWriter header = new ByteWriter(16);
    private final List<HubSession> sessions = new ArrayList<>();
    private final List<HubInbox> inboxes = new ArrayList<>();
    private final Set<HubSession> answered = new HashSet<>(0);
    private @Nullable Shipper shipper;
    private @Nullable Shipment shipment;
    private boolean shipping;
    private Sender stamped;
    private List<String> passed = List.of();
    private ByteBuffer stamp;
    private long number;
    private int bytesQueued;
    private long requestBytes;
    private boolean blocked = true;
    private byte @Nullable [] ownedFrame;
    private byte @Nullable [] sharedSource;
    private @Nullable SharedBytes shared;

    Round(HubSession sender) {
        this.sender = sender;
        this.stamped = Shipment.NOBODY;
        this.stamp = ByteBuffer.wrap(stamp(stamped, passed, 0));
    }

    static byte[] stamp(Sender who, List<String> passed, long millis) {
        return Frames.frame(Frames.STAMP, out -> {
            who.writeTo(out.writeLong(millis));
            passed.forEach(out::writeText);
        });
    }

    static void beginLetter(ByteWriter header, int inbox, long ticket) {
        Frames.begin(header.clear(), Frames.LETTER);
        header.writeVarint(inbox).writeLong(ticket);
    }

    /** Sets the length of a frame whose payload follows its header. */
    static void endHeader(ByteWriter header, int payloadBytes) {
        header.setInt(0, header.size() - Frames.LENGTH_BYTES + payloadBytes);
    }

    /** {@code frame} is the request's array, if it may be kept. */
    void beginRequest(byte @Nullable [] frame) {
        ownedFrame = frame;
        requestBytes = 0;
    }

    void endRequest() {
        ownedFrame = null;
        unshare();
    }

    boolean deliver(HubInbox inbox, int[] subscriptions, int count, byte[] bytes, int from, int to) {
        beginDelivery(inbox, count);
        for (int i = 0; i < count; i++) {
            header.writeVarint(subscriptions[i]);
        }
        return queue(inbox.session, inbox, bytes, from, to);
    }

    boolean deliverAfter(HubInbox inbox, int subscription, byte[] preface, byte[] bytes, int from, int to) {
        beginDelivery(inbox, 1);
        header.writeVarint(subscription).writeSized(preface);
        boolean queued = queue(inbox.session, inbox, bytes, from, to);
        if (preface.length > LINKED) {
            header = new ByteWriter(16);
        }
        return queued;
    }

    private void beginDelivery(HubInbox inbox, int subscriptions) {
        Frames.begin(header.clear(), Frames.DELIVER);
        header.writeVarint(inbox.id).writeVarint(subscriptions);
    }

    boolean letter(HubInbox inbox, long ticket, byte[] bytes, int from, int to) {
        beginLetter(header, inbox.id, ticket);
        return inbox.session.isOpen() && queue(inbox.session, inbox, bytes, from, to);
    }

    boolean respond(HubSession asker, int id, byte[] bytes, int from, int to) {
        Frames.begin(header.clear(), Frames.RESPONSE);
        header.writeVarint(id);
        return asker.isOpen() && queue(asker, null, bytes, from, to);
    }

    /** Has the next delivery bring a new stamp. */
    void restamp() {
        number = 0;
    }

    /** Has the next flush send a session what has been queued for it in answer. */
    void answered(@Nullable HubSession asker) {
        if (asker != null) {
            answered.add(asker);
        }
    }

    /** Each start of the overlay has shipments of its own. */
    Shipment shipment(Shipper current) {
        if (shipment == null || !current.equals(shipper)) {
            shipper = current;
            shipment = current.newShipment();
        }
        shipping = true;
        return shipment;
    }

    void ship(EnvoySession envoy, int type, int id, byte[] bytes, int from, int to) {
        shipment(envoy.channel.shipper()).add(envoy.channel, sender.sender(), type, id, bytes, from, to);
    }

    @SuppressWarnings("ReferenceEquality") // A change replaces the object.
    private void begin() {
        number = sender.nextRound();
        if (stamped != sender.sender() || passed != sender.passed()) {
            stamped = sender.sender();
            passed = sender.passed();
            stamp = ByteBuffer.wrap(stamp(stamped, passed, 0));
        }
        stamp.putLong(TIME_OFFSET, System.currentTimeMillis());
    }

    /** Adds the header and those bytes to the receiver's outbox. */
    private boolean queue(HubSession receiver, @Nullable HubInbox inbox, byte[] bytes, int from, int to) {
        if (!sender.isOpen() || (inbox != null && inbox.skips())) {
            return false;
        }
        if (number == 0) {
            begin();
        }
        endHeader(header, to - from);
        requestBytes += to - from;
        SharedBytes link = to - from >= (requestBytes > MOST_BYTES ? LINKED_IN_WIDE_FAN_OUT : LINKED)
                ? share(bytes, from, to)
                : null;
        Outbox.Added added = receiver.line.outbox.deliver(number, stamp.array(), header, bytes, from, to, link);
        if (added == Outbox.Added.FIRST) {
            sessions.add(receiver);
        }
        if (inbox != null && inbox.round != number) {
            inbox.round = number;
            inboxes.add(inbox);
        }
        bytesQueued += header.size() + to - from;
        if (bytesQueued >= MOST_BYTES || sessions.size() >= MOST_SESSIONS || inboxes.size() >= MOST_INBOXES) {
            flush();
        }
        return added != Outbox.Added.NOT;
    }

    @SuppressWarnings("ReferenceEquality")
    private SharedBytes share(byte[] bytes, int from, int to) {
        if (shared == null || sharedSource != bytes) {
            unshare();
            sharedSource = bytes;
            shared = bytes == ownedFrame
                    ? new SharedBytes(sender.exchange.memory, bytes, from, to)
                    : new SharedBytes(sender.exchange.memory, Arrays.copyOfRange(bytes, from, to), 0, to - from);
        }
        return shared;
    }

    private void unshare() {
        if (shared != null) {
            shared.release();
            shared = null;
            sharedSource = null;
        }
    }

    void flush() {
        if (sessions.isEmpty() && inboxes.isEmpty() && !shipping && answered.isEmpty()) {
            number = 0;
            return;
        }
        Credit credit = sender.credit;
        for (HubSession receiver : sessions) {
            receiver.line.connection.flush();
            heed(receiver.sendersValve());
        }
        for (HubInbox inbox : inboxes) {
            inbox.holdIfFull(credit);
        }
        if (shipping) {
            flushShipment();
        }
        if (!answered.isEmpty()) {
            flushAnswers();
        }
        if (credit.isHeld()) {
            inboxes.forEach(credit::sawReceiver);
        }
        sessions.clear();
        inboxes.clear();
        number = 0;
        bytesQueued = 0;
    }

    private void flushShipment() {
        shipping = false;
        List<EnvoySession> reached = new ArrayList<>(2);
        requireNonNull(shipment).flush(envoy -> reached.add((EnvoySession) envoy));
        reached.forEach(envoy -> heed(envoy.sendersValve()));
        if (sender.credit.isHeld()) {
            reached.forEach(sender.credit::sawReceiver);
        }
    }

    private void flushAnswers() {
        for (HubSession asker : answered) {
            asker.deferrals.flush();
            heed(asker.valve);
        }
        answered.clear();
    }

    void heed(Valve receiver) {
        receiver.holdIfFull(sender.credit);
        blocked = true;
    }

    /** Asks the sender's credit, but only once after each flush unless the answer is yes. */
    boolean isBlocked() {
        blocked = blocked && sender.credit.isBlocked();
        return blocked;
    }
}
