package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.text.Printable;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import java.util.Arrays;

/** Handles the frames of an envoy that no client could send: who speaks, and the answers to what has gone to its hub. */
final class FarFrames {

    private FarFrames() {}

    /** Returns false for a request that is handled as a client's would be. */
    static boolean handle(EnvoySession envoy, Batch batch, Round round, int type, int id, ByteReader frame) {
        switch (type) {
            case Frames.PUBLISH,
                    Frames.SEND,
                    Frames.ASK,
                    Frames.PUT,
                    HubFrames.FORWARD,
                    HubFrames.MISSED,
                    HubFrames.TRACE -> {
                return false;
            }
            case HubFrames.SPEAKER -> {
                envoy.setSpeaker(frame);
                round.restamp();
            }
            case HubFrames.VIA -> {
                envoy.setPassed(frame);
                round.restamp();
            }
            case HubFrames.BARRED -> {
                WaypostException reason = Frames.readFailure(frame);
                batch.returnIfRefused(frame.array(), frame.position(), frame.limit());
                throw (reason.code() == ErrorCode.LIMIT ? ErrorCode.LIMIT : ErrorCode.DENIED)
                        .because(
                                reason.getMessage().isEmpty()
                                        ? "A link on the way does not pass it."
                                        : reason.getMessage());
            }
            case HubFrames.BOUNCE -> bounce(envoy, round, frame);
            case Frames.CONFIRM, Frames.REPLY, Frames.RESPONSE, Frames.REFUSAL -> {
                Waiter waiter = envoy.tickets.redeem(id);
                if (waiter != null) {
                    answer(envoy, waiter, round, type, frame);
                }
            }
            default -> throw ErrorCode.PROTOCOL.because("Another hub cannot send a frame of type %d.".formatted(type));
        }
        return true;
    }

    private static void bounce(EnvoySession envoy, Round round, ByteReader frame) {
        String address = frame.readText();
        for (HubSession sender : envoy.exchange.directory.find(address)) {
            if (sender.hubsWrittenTo.contains(envoy.hub) && sender.address().equals(address)) {
                answer(envoy, new Waiter.Client(sender, Frames.UNCONFIRMED), round, Frames.REFUSAL, frame);
            }
        }
    }

    private static void answer(EnvoySession envoy, Waiter waiter, Round round, int type, ByteReader frame) {
        MessageLimits limits = envoy.exchange.limits().message();
        int start = frame.position();
        try {
            if (type == Frames.CONFIRM) {
                waiter.confirm(frame.readVarint());
            } else if (type == Frames.REFUSAL) {
                waiter.refuse(reason(envoy, frame), original(frame));
            } else if (type == Frames.REPLY && waiter instanceof Waiter.Future future) {
                future.answer().complete(Message.read(frame, limits));
            } else if (type == Frames.RESPONSE && waiter instanceof Waiter.Client asker) {
                limits.check(frame);
                round.respond(asker.session(), asker.id(), frame.array(), start, frame.limit());
                return;
            } else {
                throw ErrorCode.PROTOCOL.because("It is of the wrong kind.");
            }
        } catch (WaypostException e) {
            waiter.refuse(
                    ErrorCode.DECLINED.because(
                            "%s sent an answer that this hub refused. %s".formatted(envoy.noun(), e.getMessage())),
                    Answers.NO_ORIGINAL);
        }
        round.answered(waiter.session());
    }

    /** A client takes some codes to be about its own connection. */
    private static WaypostException reason(EnvoySession envoy, ByteReader frame) {
        WaypostException given = Frames.readFailure(frame);
        ErrorCode code = switch (given.code()) {
            case DISCONNECTED, SHUTDOWN, CLOSED, PROTOCOL, LOGIN_FAILED -> ErrorCode.UNDELIVERABLE;
            default -> given.code();
        };
        return code.because("At the hub %s: %s".formatted(Printable.quote(envoy.hub), given.getMessage()));
    }

    /** Clients take what their hub sends them as checked. */
    private static byte[] original(ByteReader frame) {
        int start = frame.position();
        if (frame.remaining() > 0) {
            frame.skipSized();
            MessageLimits.WIDEST.check(frame);
        }
        return Arrays.copyOfRange(frame.array(), start, frame.limit());
    }
}
