package io.waypost.mqtt.internal.talk;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.message.Message;
import io.waypost.mqtt.internal.packet.Reason;
import io.waypost.mqtt.internal.packet.Refusal;
import io.waypost.queued.QueueNames;
import io.waypost.wire.FrameSplitter;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import io.waypost.wire.Welcome;

/** Takes the hub's frames for one connection. */
final class FromHub implements FrameSplitter.Sink {

    private final Conversation conversation;
    private final ByteReader reader = new ByteReader();

    FromHub(Conversation conversation) {
        this.conversation = conversation;
    }

    @Override
    public int longestFrame() {
        return Integer.MAX_VALUE - Frames.LENGTH_BYTES;
    }

    /** It never throws, since the frames after this one may be answers that the connection's end waits for. */
    @Override
    public void frame(byte[] bytes, int from, int to, boolean owned) {
        try {
            take(reader.wrap(bytes, from + Frames.LENGTH_BYTES, to).readByte());
        } catch (Refusal e) {
            conversation.fail(e);
        }
        reader.release();
    }

    private void take(int type) {
        Conversation.Parts parts = conversation.isEnding() ? null : conversation.parts();
        if (type == Frames.CONFIRM || type == Frames.REPLY || type == Frames.REFUSAL) {
            WaypostException unawaited = conversation.calls.hear(type, reader);
            if (unawaited != null && parts != null) {
                parts.publications().refusedUnconfirmed(unawaited);
            }
        } else if (type == Frames.WELCOME) {
            conversation.welcomed(Welcome.of(Message.readChecked(reader, null)));
        } else if (parts != null) {
            switch (type) {
                case Frames.DELIVER -> parts.deliveries().live(reader);
                case Frames.JOBS -> parts.deliveries().jobs(reader);
                case Frames.LETTER -> parts.deliveries().presence(reader);
                case Frames.NOTICE -> notice(parts, reader.readText(), Message.readChecked(reader, null));
                default -> {}
            }
        }
    }

    /** MQTT cannot say that a subscription has ended, so the client is made to connect again, which restores them all. */
    private void notice(Conversation.Parts parts, String name, Message notice) {
        if (name.equals(Names.SUBSCRIPTIONS_LOST)) {
            throw Reason.UNSPECIFIED.because("The hub has lost this client's subscriptions. Connect again.");
        }
        if (name.equals(Names.INBOX_LOST) || name.equals(QueueNames.CONSUMER_ENDED)) {
            ErrorCode code = ErrorCode.of((int) notice.integer("code"));
            if (code == ErrorCode.NOT_FOUND) {
                parts.deliveries()
                        .queueOf((int) notice.integer("inbox"))
                        .ifPresent(conversation.shared.sessions.steward::lost);
            }
            throw Refusal.of(
                    (code == ErrorCode.NOT_FOUND ? ErrorCode.FULL : code).because(notice.string("reason")),
                    Reason.UNSPECIFIED);
        }
    }
}
