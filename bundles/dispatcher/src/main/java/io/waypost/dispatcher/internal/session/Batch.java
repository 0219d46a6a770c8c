package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.Deferred;
import io.waypost.dispatcher.FrameHandler;
import io.waypost.dispatcher.Inbox;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.hubs.Shipment;
import io.waypost.dispatcher.hubs.Shipper;
import io.waypost.dispatcher.internal.extension.ActionChain;
import io.waypost.dispatcher.internal.extension.Faults;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.peer.Located;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import io.waypost.wire.Names;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Handles a run of one session's requests on one thread, and is the {@link Request} that handlers see for each. Answers
 * and deliveries gather in outboxes until {@link #flush}.
 */
final class Batch implements Request {

    private static final Logger LOG = LoggerFactory.getLogger(Batch.class);

    /** A run is cut at this many bytes in or out, so that a lane which never empties still meets back-pressure. */
    private static final int MOST_BYTES = 256 * 1024;

    private final HubSession session;
    private final Exchange exchange;
    private final @Nullable Lane lane;
    private final Round round;
    private final ByteWriter answer = new ByteWriter(16);
    private final ByteReader original = new ByteReader();
    private @Nullable Courier courier;
    private int type;
    private int id;
    private int size;

    /** The credit that the request in hand gives back when it ends. */
    private int spent;

    private long handledBytes;
    private int handled;
    private int answeredBytes;

    /** {@code lane} is null on the reading thread. */
    Batch(HubSession session, @Nullable Lane lane) {
        this.session = session;
        this.exchange = session.exchange;
        this.lane = lane;
        this.round = new Round(session);
    }

    /** Whether a receiver has no room at all for this sender. */
    boolean isBlocked() {
        return session.credit.isHeld() && round.isBlocked();
    }

    /** Returns false if the request has not been handled, and must be shown again by the lane. */
    boolean handle(int frameType, ByteReader frame, int frameSize, boolean owned) {
        type = frameType;
        id = frame.readVarint();
        size = frameSize;
        spent = type == Frames.SETTLE ? 0 : frameSize;
        round.beginRequest(owned ? frame.array() : null);
        try {
            if (!dispatch(frame)) {
                endRequest();
                return false;
            }
        } catch (WaypostException e) {
            if (e.code() == ErrorCode.PROTOCOL) {
                endRequest();
                throw e;
            }
            if (e.code() == ErrorCode.UNAVAILABLE && mayWait() && (lane == null || lane.keepsWaiting())) {
                endRequest();
                return false;
            }
            refuse(e);
        } catch (RuntimeException e) {
            LOG.error("A handler failed on a request from {}.", session, e);
            refuse(ErrorCode.FAILED.because("The hub failed on this request. Its log has the cause."));
        }
        finishRequest();
        if (answeredBytes >= MOST_BYTES || handledBytes >= MOST_BYTES) {
            flush();
        }
        return true;
    }

    /** A put or a trace from another hub would hold up all else that it sends, and its sender can try again. */
    private boolean mayWait() {
        return type != Frames.SETTLE
                && !(session.isHub() && (type == Frames.PUT || type == HubFrames.FORWARD || type == HubFrames.TRACE));
    }

    private void endRequest() {
        round.endRequest();
        original.release();
    }

    /** Has a refusal of this request hold those bytes, which are its target and its checked message. */
    void returnIfRefused(byte[] bytes, int from, int to) {
        original.wrap(bytes, from, to);
    }

    private void finishRequest() {
        endRequest();
        handledBytes += spent;
        handled++;
    }

    /** Refuses the request of a worker that is stuck in {@link #callOut}, and will never use this batch again. */
    void giveUp(WaypostException reason) {
        refuse(reason);
        finishRequest();
        flush();
    }

    private boolean dispatch(ByteReader frame) {
        if (session instanceof EnvoySession envoy) {
            if (FarFrames.handle(envoy, this, round, type, id, frame)) {
                return true;
            }
        } else if ((type >= HubFrames.FORWARD && type <= HubFrames.VIA) || type == HubFrames.TRACE) {
            throw ErrorCode.PROTOCOL.because("Only another hub can send a frame of type %d.".formatted(type));
        }
        if (type == Frames.PING) {
            if (!session.deferrals.haveDrained()) {
                return false;
            }
            confirm(0);
            return true;
        }
        // A SETTLE concerns only what the client has been given.
        if (type != Frames.SETTLE) {
            exchange.roster.checkGuarded();
        }
        if (type == Frames.ACTION) {
            return isOffloaded() && act(frame);
        }
        if (type >= Frames.SEND && type <= Frames.DECLINE) {
            if (courier == null) {
                courier = new Courier(this, session, round);
            }
            return courier.handle(type, id, frame);
        }
        FrameHandler handler = exchange.extensions.frameHandler(type);
        if (handler == null) {
            throw ErrorCode.UNAVAILABLE.because(absence(type));
        }
        return handler.handle(this, type, frame);
    }

    private static String absence(int type) {
        if ((type >= Frames.PUBLISH && type <= Frames.UNSUBSCRIBE)
                || type == HubFrames.MISSED
                || type == HubFrames.TRACE
                || type == Frames.RECALL) {
            return "The hub's broker is not running. Start the waypost-broker feature.";
        }
        return type <= HubFrames.FORWARD
                ? "The hub's queues are not running. Start the waypost-queue feature."
                : "Nothing on this hub handles requests of type %d.".formatted(type);
    }

    private boolean act(ByteReader frame) {
        int start = frame.position();
        String action = frame.readText();
        Message request = Message.read(frame, messageLimits());
        returnIfRefused(frame.array(), start, frame.limit());
        if (Names.needsCallRule(action) && !session.permissions().allows(Operation.CALL, TopicName.of(action))) {
            throw Operation.CALL.denial(session.principal(), action);
        }
        ActionChain chain = new ActionChain(exchange.extensions.lineup(), action, this, exchange.roster::permissionsOf);
        if (chain.isEmpty()) {
            throw chain.unknown(exchange.isReady() ? ErrorCode.UNKNOWN_ACTION : ErrorCode.UNAVAILABLE);
        }
        session.answers.checkRoom();
        CompletableFuture<Message> result = callOut(chain.toString(), () -> chain.start(request));
        session.answers.await(id, chain, original.readRest(), result);
        round.heed(session.valve);
        return true;
    }

    /** Sends what has gathered, and lets full receivers hold this sender. */
    void flush() {
        if (handled > 0) {
            session.credit.take(handledBytes);
            session.tally.add(Tally.Count.RECEIVED, handled);
            handledBytes = 0;
            handled = 0;
        }
        round.flush();
        if (answeredBytes > 0) {
            answeredBytes = 0;
            session.line.connection.flush();
            // A client that does not read its answers is held by its own outbox.
            round.heed(session.valve);
        }
    }

    @Override
    public void confirm(int count) {
        if (id != Frames.UNCONFIRMED) {
            confirmation(answer.clear(), id, count);
            answer(answer.array(), answer.size());
        }
    }

    static ByteWriter confirmation(ByteWriter out, int id, int count) {
        int start = Frames.begin(out, Frames.CONFIRM);
        Frames.end(out.writeVarint(id).writeVarint(count), start);
        return out;
    }

    @Override
    public Deferred defer(int moreBytes) {
        Deferred deferred = session.deferrals.defer(id, spent, size + moreBytes);
        spent = 0;
        return deferred;
    }

    private void refuse(WaypostException reason) {
        boolean bounces =
                session.isHub() && id == Frames.UNCONFIRMED && (type == Frames.SEND || type == HubFrames.BARRED);
        byte[] frame = bounces
                ? session.answers.bounce(reason, original.readRest())
                : session.answers.refusal(id, reason, original.readRest());
        answer(frame, frame.length);
    }

    private void answer(byte[] frame, int length) {
        session.line.outbox.add(frame, length);
        answeredBytes += length;
    }

    @Override
    public boolean deliver(Inbox receiver, int[] subscriptions, int count, byte[] bytes, int from, int to) {
        return round.deliver((HubInbox) receiver, subscriptions, count, bytes, from, to);
    }

    @Override
    public boolean deliverAfter(Inbox receiver, int subscription, byte[] preface, byte[] bytes, int from, int to) {
        return round.deliverAfter((HubInbox) receiver, subscription, preface, bytes, from, to);
    }

    @Override
    public List<String> passed() {
        return session.passed();
    }

    @Override
    public String hub() {
        return exchange.limits().hubName();
    }

    /** The links on the way have judged another hub's request by the hub that it names. */
    @Override
    public Optional<Located> elsewhere(String name) {
        Optional<Located> located = Located.parse(name);
        boolean here = located.map(Located::hub).filter(hub()::equals).isPresent();
        if (session.isHub() && !here) {
            throw ErrorCode.INVALID.because("%s is not on this hub.".formatted(Printable.quote(name)));
        }
        return here ? Optional.empty() : located;
    }

    @Override
    public void forward(String hub, byte[] bytes, int from, int to) {
        EnvoySession envoy = exchange.envoys.of(hub);
        Waiter waiter = new Waiter.Deferring(session, defer(0));
        try {
            round.ship(envoy, type, envoy.issue(waiter, Tickets.NO_TIMEOUT), bytes, from, to);
        } catch (WaypostException e) {
            waiter.refuse(e, Answers.NO_ORIGINAL);
            round.answered(session);
        }
    }

    @Override
    public Shipment shipment(Shipper shipper) {
        return round.shipment(shipper);
    }

    @Override
    public byte @Nullable [] witness() {
        return session.line.connection instanceof Guest guest ? guest.interpreter.witnessOf(id) : null;
    }

    @Override
    public boolean isOffloaded() {
        return lane != null;
    }

    @Override
    public <T extends @Nullable Object> T callOut(String what, Callable<T> call) {
        if (lane == null) {
            throw new IllegalStateException("A handler cannot call out on an I/O thread.");
        }
        flush();
        lane.beginCallOut(what, this);
        T result;
        try {
            result = call.call();
        } catch (Exception | Error e) {
            lane.endCallOut();
            throw refusalFor(what, e);
        }
        lane.endCallOut();
        return result;
    }

    /** A refusal that says UNAVAILABLE would have the request repeated, and with it the call. */
    private WaypostException refusalFor(String what, Throwable failure) {
        WaypostException refusal = Faults.refusalFor(what, session, failure);
        return refusal.code() == ErrorCode.UNAVAILABLE ? ErrorCode.FAILED.because(refusal.getMessage()) : refusal;
    }

    @Override
    public Session session() {
        return session;
    }

    @Override
    public MessageLimits messageLimits() {
        return exchange.limits().message();
    }

    @Override
    public int maxTopicBytes() {
        return exchange.limits().maxTopicBytes();
    }
}
