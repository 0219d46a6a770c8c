package io.waypost.mqtt.internal.talk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Envelope;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.mqtt.internal.packet.Messages;
import io.waypost.mqtt.internal.packet.PacketReader;
import io.waypost.mqtt.internal.packet.Packets;
import io.waypost.mqtt.internal.packet.Properties;
import io.waypost.mqtt.internal.packet.Property;
import io.waypost.mqtt.internal.packet.Reason;
import io.waypost.mqtt.internal.packet.Refusal;
import io.waypost.mqtt.internal.session.HubCalls;
import io.waypost.mqtt.internal.session.MqttSession;
import io.waypost.text.Utf8;
import io.waypost.topic.TopicName;
import io.waypost.wire.Frames;
import io.waypost.wire.Welcome;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Passes one client's messages to the hub, and acknowledges each, in order, once the hub has confirmed it. */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback on a future handles both outcomes.
final class Publications {

    /** Past this a client is paused, since 3.1.1 has no receive maximum. */
    private static final int MOST_UNANSWERED = 16_384;

    /** A packet that the client awaits. */
    private final class Receipt implements HubCalls.Waiter {

        final int type;
        final int packetId;
        final boolean toReservedTopic;

        @Nullable
        Reason outcome;

        String sentence = "";
        int request;

        Receipt(int type, int packetId, boolean toReservedTopic) {
            this.type = type;
            this.packetId = packetId;
            this.toReservedTopic = toReservedTopic;
            receipts.add(this);
        }

        /** Returns the id of the request that it waits for. */
        int expect(boolean duplicate) {
            request = conversation.calls.expect(this);
            byte[] witness = type == Packets.PUBREC && outcome == null ? session.witness(packetId, duplicate) : null;
            if (witness != null) {
                conversation.wire.witnesses.put(request, witness);
            }
            return request;
        }

        @Override
        public void answered(Object count) {
            if (type == Packets.PUBREC) {
                after(session.saveReceived(packetId, true), Reason.SUCCESS, "");
            } else {
                settle(Reason.SUCCESS, "");
            }
        }

        void after(CompletableFuture<Boolean> saved, Reason reason, String words) {
            conversation.wire.adopt(saved).whenComplete((done, failure) -> {
                if (failure != null) {
                    conversation.fail(Refusal.of(failure, Reason.UNSPECIFIED));
                }
                settle(reason, words);
            });
        }

        @Override
        public void refused(WaypostException cause) {
            if (type == Packets.PUBREC) {
                session.received.remove(packetId);
            }
            Refusal refusal = Refusal.of(cause, Reason.TOPIC_INVALID);
            // An acknowledgement in 3.1.1 would say that the message is safe. Nobody can have subscribed to a reserved
            // topic.
            if (cause.code() == ErrorCode.DISCONNECTED
                    || (!conversation.packets().isVersion5() && !toReservedTopic)) {
                conversation.fail(refusal);
            }
            if (type == Packets.PUBREC && !conversation.isEnding()) {
                // The client is free to use that identifier for another message.
                after(session.saveReceived(packetId, true), refusal.reason, refusal.getMessage());
            } else {
                settle(refusal.reason, refusal.getMessage());
            }
        }

        void settle(Reason reason, String words) {
            if (type == Packets.PUBREC) {
                conversation.wire.witnesses.remove(request);
            }
            outcome = reason;
            sentence = words;
            acknowledge();
        }
    }

    private final Conversation conversation;
    private final MqttSession session;
    private final int receiveMaximum;
    private final int maxAliases;
    private final int maxTopicBytes;
    private final MessageLimits limits;
    private final TopicName topic = new TopicName();
    private final Map<Integer, byte[]> aliases = new HashMap<>(0);
    private final Deque<Receipt> receipts = new ArrayDeque<>(0);

    /** The identifiers of this connection's QoS 2 messages that count against the receive maximum. */
    private final Set<Integer> unreleased = new HashSet<>(0);

    private final CompletableFuture<Boolean> settled = new CompletableFuture<>();

    private int unacknowledged;

    Publications(Conversation conversation, MqttSession session, Welcome welcome) {
        this.conversation = conversation;
        this.session = session;
        this.receiveMaximum = conversation.shared.config.get().receiveMaximum();
        this.maxAliases = conversation.shared.config.get().maxTopicAliases();
        this.maxTopicBytes = welcome.maxTopicBytes();
        this.limits = welcome.limits();
    }

    boolean isCongested() {
        return receipts.size() > Math.max(MOST_UNANSWERED, 2 * receiveMaximum);
    }

    void publish(int flags, PacketReader in) {
        int qos = qosOf(flags);
        if (qos == 3 || (qos == 0 && isDuplicate(flags))) {
            throw Reason.MALFORMED.because("The flags of a PUBLISH cannot be %d.".formatted(flags));
        }
        byte[] name = in.array();
        int from = in.skip(in.readShort());
        int to = in.position();
        int packetId = qos == 0 ? 0 : in.readPacketId();
        Properties properties =
                conversation.packets().isVersion5() ? Properties.read(in, Properties.OF_PUBLISH) : Properties.NONE;
        boolean plain = properties.equals(Properties.NONE);
        if (!plain && properties.has(Property.TOPIC_ALIAS)) {
            name = alias((int) properties.number(Property.TOPIC_ALIAS, 0), Arrays.copyOfRange(name, from, to));
            from = 0;
            to = name.length;
        }
        checkTopic(name, from, to);

        if (name[from] == '$' || (!plain && properties.describeMessage())) {
            passOnInFull(flags, packetId, new String(name, from, to - from, UTF_8), properties, in);
        } else if (qos == 0 || isNew(qos, packetId)) {
            int id = qos == 0
                    ? Frames.UNCONFIRMED
                    : receiptFor(qos, packetId, false).expect(isDuplicate(flags));
            ByteWriter out = conversation.wire.toHub;
            int start = Frames.begin(out, Frames.PUBLISH);
            Messages.writePlainHead(out.writeVarint(id).writeVarint(to - from).write(name, from, to), marksOf(flags));
            Frames.end(out.write(in.array(), in.position(), in.limit()), start);
        }
    }

    private static int qosOf(int flags) {
        return flags >>> 1 & 3;
    }

    private static boolean isDuplicate(int flags) {
        return (flags & Packets.DUPLICATE) != 0;
    }

    private static int marksOf(int flags) {
        return Messages.flagsOf(qosOf(flags), (flags & Packets.RETAIN) != 0);
    }

    private byte[] alias(int alias, byte[] given) {
        if (alias == 0 || alias > maxAliases) {
            throw Reason.ALIAS_INVALID.because(
                    "A topic alias must be from 1 to %d (maxTopicAliases).".formatted(maxAliases));
        }
        if (given.length > 0 && given.length <= maxTopicBytes) {
            aliases.put(alias, given);
        } else if (given.length > 0) {
            aliases.remove(alias);
        }
        return given.length > 0 ? given : aliases.getOrDefault(alias, given);
    }

    private void checkTopic(byte[] name, int from, int to) {
        if (from == to) {
            throw Reason.PROTOCOL_ERROR.because("A PUBLISH needs a topic, or an alias that has been given one.");
        }
        try {
            topic.pointAt(name, from, to).release();
        } catch (WaypostException e) {
            boolean isText = Utf8.isValid(name, from, to) && new String(name, from, to - from, UTF_8).indexOf(0) < 0;
            throw (isText ? Reason.TOPIC_INVALID : Reason.MALFORMED).because(e.getMessage());
        }
    }

    /** A QoS 2 message that has come before is only acknowledged again. */
    private boolean isNew(int qos, int packetId) {
        unacknowledged += qos == 1 || unreleased.add(packetId) ? 1 : 0;
        if (unacknowledged > receiveMaximum && conversation.packets().isVersion5()) {
            throw Reason.RECEIVE_MAXIMUM_EXCEEDED.because(
                    "A client may have %d messages unacknowledged (receiveMaximum).".formatted(receiveMaximum));
        }
        if (qos == 1 || session.received.add(packetId)) {
            return true;
        }
        receiptFor(qos, packetId, false).settle(Reason.SUCCESS, "");
        return false;
    }

    private Receipt receiptFor(int qos, int packetId, boolean reserved) {
        return new Receipt(qos == 0 ? Packets.PUBLISH : qos == 1 ? Packets.PUBACK : Packets.PUBREC, packetId, reserved);
    }

    private void passOnInFull(int flags, int packetId, String name, Properties properties, PacketReader in) {
        int qos = qosOf(flags);
        int marks = marksOf(flags);
        long expiry = properties.number(Property.MESSAGE_EXPIRY, -1);
        int type = HubCalls.typeFor(name);
        Message head = Messages.expiring(
                        Messages.headOf(type == Frames.PUT ? marks & ~Envelope.RETAIN : marks, properties), expiry)
                .build();
        if (qos > 0 && !isNew(qos, packetId)) {
            return;
        }
        boolean reserved = type == Frames.PUBLISH && name.startsWith("$");
        Receipt receipt = qos > 0 || reserved ? receiptFor(qos, packetId, reserved) : null;
        ByteWriter destination = new ByteWriter();
        try {
            HubCalls.writeDestination(destination, name, expiry);
            // User properties take more room in the hub than in their packet.
            limits.checkSize(head.size() + in.limit() - in.position());
        } catch (WaypostException e) {
            Optional.ofNullable(receipt).ifPresentOrElse(waiting -> waiting.refused(e), () -> refusedUnconfirmed(e));
            return;
        }
        int id = receipt == null ? Frames.UNCONFIRMED : receipt.expect(isDuplicate(flags));
        ByteWriter out = conversation.wire.toHub;
        int start = Frames.begin(out, type);
        head.writeTo(out.writeVarint(id).write(destination.array(), 0, destination.size()));
        Frames.end(out.write(in.array(), in.position(), in.limit()), start);
    }

    /** MQTT can tell a client of that only by ending its connection, which is right where sending again would be no use. */
    void refusedUnconfirmed(WaypostException cause) {
        if (cause.code() == ErrorCode.DENIED || cause.code() == ErrorCode.INVALID || cause.code() == ErrorCode.LIMIT) {
            throw Refusal.of(cause, Reason.TOPIC_INVALID);
        }
    }

    void release(int packetId) {
        Receipt receipt = new Receipt(Packets.PUBCOMP, packetId, false);
        if (session.received.remove(packetId)) {
            receipt.after(session.saveReceived(packetId, false), Reason.SUCCESS, "");
        } else {
            receipt.settle(Reason.PACKET_ID_NOT_FOUND, "");
        }
    }

    private void acknowledge() {
        while (!receipts.isEmpty() && receipts.getFirst().outcome != null) {
            Receipt next = receipts.removeFirst();
            Reason outcome = requireNonNull(next.outcome);
            boolean last = next.type != Packets.PUBREC || outcome != Reason.SUCCESS;
            if (next.type != Packets.PUBLISH) {
                unacknowledged -= next.type == Packets.PUBACK || (last && unreleased.remove(next.packetId)) ? 1 : 0;
                conversation
                        .packets()
                        .acknowledge(conversation.out(), next.type, next.packetId, outcome, next.sentence);
            }
        }
        if (receipts.isEmpty() && conversation.isEnding()) {
            settled.complete(true);
        }
    }

    /** For a connection that is ending. Completes once every message has its outcome. */
    CompletableFuture<Boolean> settled() {
        acknowledge();
        return settled;
    }
}
