package io.waypost.mqtt.internal.talk;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.gateway.Visit;
import io.waypost.mqtt.internal.packet.PacketReader;
import io.waypost.mqtt.internal.packet.PacketSplitter;
import io.waypost.mqtt.internal.packet.Packets;
import io.waypost.mqtt.internal.packet.Properties;
import io.waypost.mqtt.internal.packet.Property;
import io.waypost.mqtt.internal.packet.Reason;
import io.waypost.mqtt.internal.packet.Refusal;
import io.waypost.mqtt.internal.session.HubCalls;
import io.waypost.mqtt.internal.session.MqttSession;
import io.waypost.mqtt.internal.session.Sessions;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import io.waypost.transport.Connection;
import io.waypost.wire.Frames;
import io.waypost.wire.Welcome;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's life: it is admitted, takes packets in order, and ends without losing what the client has sent. */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback on a future handles both outcomes.
final class Conversation implements PacketSplitter.Sink {

    private static final Logger LOG = LoggerFactory.getLogger(Conversation.class);

    private static final int MOST_KEPT_BYTES = 64 * 1024;
    private static final int LONGEST_END_TICKS = 30 * Ticker.TICKS_A_SECOND;
    private static final int WITH_WILL = 0x04;
    private static final int TLS_HELLO = 0x16;

    final Conversations shared;
    final FromHub fromHub = new FromHub(this);
    final Wire wire;
    final HubCalls calls;

    private final Admission admission = new Admission(this);
    private final PacketSplitter splitter = new PacketSplitter(this);

    /** Set once the client has its session. */
    private @Nullable Parts parts;

    /** What the client's next packet waits for. */
    private CompletableFuture<?> step = CompletableFuture.completedFuture(true);

    private boolean busy;
    private boolean ending;
    private @Nullable WaypostException lossOfSocket;
    private int silentTicks;

    /** The sides of a connection that has its session. */
    record Parts(
            Sessions.Tenancy tenancy, Publications publications, Deliveries deliveries, Subscriptions subscriptions) {}

    Conversation(Conversations shared, Connection socket) {
        this.shared = shared;
        this.wire = new Wire(socket, this, shared);
        this.calls = new HubCalls(() -> wire.toHub);
    }

    Packets packets() {
        return admission.packets;
    }

    Aliases aliases() {
        return admission.aliases;
    }

    /** Where packets for the client go. After the end, that is nowhere. */
    ByteWriter out() {
        return ending ? new ByteWriter() : wire.toClient;
    }

    boolean isEnding() {
        return ending;
    }

    @Nullable
    Parts parts() {
        return parts;
    }

    void welcomed(Welcome welcome) {
        admission.welcome.complete(welcome);
    }

    Parts adopt(Sessions.Tenancy tenancy, int window, Welcome welcome) {
        Deliveries deliveries = new Deliveries(this, tenancy.session(), window);
        parts = new Parts(
                tenancy,
                new Publications(this, tenancy.session(), welcome),
                deliveries,
                new Subscriptions(this, tenancy.session(), deliveries));
        return parts;
    }

    void received(byte[] bytes, int from, int to) {
        silentTicks = 0;
        if (!ending) {
            splitter.feed(bytes, from, to);
        }
    }

    /** Not under the lock. */
    void expectRest(Visit visit) {
        int size;
        int arrived;
        synchronized (wire) {
            size = admission.isAccepted() && !ending ? splitter.unfinishedSize() : 0;
            arrived = splitter.keptBytes();
        }
        visit.expect(size, arrived);
    }

    boolean isCongested() {
        return (busy && splitter.keptBytes() > MOST_KEPT_BYTES) || (parts != null && parts.publications.isCongested());
    }

    /** A step may be waiting for the client to make room. */
    @Override
    public boolean takes(int type) {
        boolean makesRoom = type == Packets.PUBACK || type == Packets.PUBREC || type == Packets.PUBCOMP;
        return !ending && (!busy || (makesRoom && admission.isAccepted()));
    }

    /** Many clients are not ready for a message before its SUBACK, but that may wait for retained ones to go. */
    boolean takesDeliveries() {
        return ending
                || (admission.isAccepted()
                        && (!busy || requireNonNull(parts).deliveries.recalls > 0)
                        && requireNonNull(parts).deliveries.isReady());
    }

    /** Whether deliveries that had to wait can go on. */
    boolean hasResumed() {
        return parts != null && parts.deliveries.hasResumed();
    }

    @Override
    public void check(int first, int size) {
        int type = first >>> 4;
        if ((type == Packets.CONNECT) == admission.isAccepted()) {
            throw Reason.PROTOCOL_ERROR.because(
                    "A connection must begin with one CONNECT. Does the client speak MQTT, and do both ends agree on TLS?");
        }
        if (type != Packets.PUBLISH && (first & 0xF) != Packets.flagsOf(type)) {
            throw Reason.MALFORMED.because("A packet of type %d has the wrong flags.%s"
                    .formatted(type, first == TLS_HELLO ? " Does the client speak TLS to a port without it?" : ""));
        }
        admission.checkSize(size);
    }

    @Override
    public void packet(int type, int flags, PacketReader in) {
        if (type == Packets.CONNECT) {
            await(admission.connect(in));
            return;
        }
        Parts sides = requireNonNull(parts);
        switch (type) {
            case Packets.PUBLISH -> sides.publications.publish(flags, in);
            case Packets.PUBACK, Packets.PUBREC, Packets.PUBCOMP ->
                sides.deliveries.hear(type, in.readPacketId(), readReason(type, in));
            case Packets.PUBREL -> {
                int packetId = in.readPacketId();
                readReason(type, in);
                sides.publications.release(packetId);
            }
            case Packets.SUBSCRIBE -> await(sides.subscriptions.subscribe(in));
            case Packets.UNSUBSCRIBE -> await(sides.subscriptions.unsubscribe(in));
            case Packets.PINGREQ -> {
                in.checkEnd();
                Packets.begin(out(), Packets.PINGRESP, 0, 0);
            }
            case Packets.DISCONNECT -> disconnect(in, sides.tenancy.session());
            default ->
                throw (type == 0 ? Reason.MALFORMED : Reason.PROTOCOL_ERROR)
                        .because("A client cannot send a packet of type %d.".formatted(type));
        }
    }

    private int readReason(int type, PacketReader in) {
        int code = packets().isVersion5() && in.hasMore() ? in.readByte() : Reason.SUCCESS.code;
        if (packets().isVersion5() && in.hasMore()) {
            Properties.read(in, Properties.OF_ACKNOWLEDGEMENT);
        }
        in.checkEnd();
        Reason.checkAcknowledgement(type, code);
        return code;
    }

    private void disconnect(PacketReader in, MqttSession session) {
        int code = packets().isVersion5() && in.hasMore() ? in.readByte() : Reason.SUCCESS.code;
        Properties properties = packets().isVersion5() && in.hasMore()
                ? Properties.read(in, Properties.OF_DISCONNECT)
                : Properties.NONE;
        in.checkEnd();
        long expiry = properties.number(Property.SESSION_EXPIRY, session.expirySeconds());
        if (session.expirySeconds() == 0 && expiry > 0) {
            throw Reason.PROTOCOL_ERROR.because("A session that began without an expiry interval cannot be given one.");
        }
        if (code != Reason.SUCCESS.code && code != WITH_WILL && !Reason.isFailure(code)) {
            throw Reason.MALFORMED.because("%d is no reason for a DISCONNECT.".formatted(code));
        }
        String words = properties
                .text(Property.REASON_STRING)
                .map(text -> ": " + Printable.quote(text))
                .orElse(".");
        end(ErrorCode.CLOSED.because("The client left" + words), expiry, code != Reason.SUCCESS.code);
    }

    /** Takes no further packet until that is done. */
    private void await(CompletableFuture<?> work) {
        busy = true;
        step = work.whenComplete((done, failure) -> {
            busy = false;
            if (failure != null) {
                fail(Refusal.of(failure, Reason.UNSPECIFIED));
            }
        });
        if (busy) {
            step.whenComplete((done, failure) -> wire.later(() -> wire.run(this::resume)));
        }
    }

    private void resume() {
        splitter.resume();
        if (lossOfSocket != null && !busy) {
            end(lossOfSocket);
        }
    }

    /** What the client has sent before still counts. */
    void socketClosed(@Nullable Throwable cause) {
        lossOfSocket = ErrorCode.DISCONNECTED.because(
                cause == null
                        ? "The client closed the connection."
                        : "The connection broke: %s.".formatted(WaypostException.describe(cause)));
        resume();
    }

    void endStep() {
        if (parts != null) {
            parts.deliveries.endStep();
        }
    }

    void tick() {
        silentTicks = !ending && (busy || wire.isPaused()) ? 0 : silentTicks + 1;
        int seconds = admission.keepAliveSeconds();
        if (ending && silentTicks > LONGEST_END_TICKS) {
            calls.end(ErrorCode.TIMEOUT.because("The hub took too long."));
        } else if (seconds > 0 && silentTicks > Ticker.TICKS_A_SECOND * seconds * 3 / 2) {
            throw Reason.KEEP_ALIVE_TIMEOUT.because(
                    "The client sent nothing for one and a half times its keep-alive of %d s.".formatted(seconds));
        }
    }

    /** Any thread may call it that holds no connection's lock. */
    void stop(Refusal refusal) {
        wire.run(() -> fail(refusal));
    }

    void hubEnded(WaypostException reason) {
        calls.end(reason);
        // A client that is turned away at once is told so when it has said which version it speaks.
        if (admission.hubEnded(reason) || lossOfSocket != null) {
            fail(admission.refusalFor(reason));
        } else {
            wire.closeSoon();
        }
    }

    void fail(Refusal refusal) {
        if (!ending) {
            admission.explain(refusal);
            boolean broken = refusal.reason == Reason.MALFORMED || refusal.reason == Reason.PROTOCOL_ERROR;
            ErrorCode code = refusal.reason == Reason.SHUTTING_DOWN
                    ? ErrorCode.SHUTDOWN
                    : broken ? ErrorCode.PROTOCOL : ErrorCode.CLOSED;
            end(code.because(refusal.getMessage()));
        }
    }

    private void end(WaypostException reason) {
        end(reason, -1, true);
    }

    /** {@code expirySeconds} is -1 to leave the session's as it is. */
    private void end(WaypostException reason, long expirySeconds, boolean lost) {
        if (ending) {
            return;
        }
        ending = true;
        silentTicks = 0;
        wire.closeSoon();
        boolean willHolds = lost && admission.isAccepted();
        admission.welcome.completeExceptionally(reason);
        step.handle((done, failure) -> parts)
                .thenCompose(sides -> sides == null ? CompletableFuture.completedFuture(true) : finish(sides))
                .whenComplete((done, failure) -> wire.later(() -> leave(reason, expirySeconds, willHolds)));
    }

    private CompletableFuture<Boolean> finish(Parts sides) {
        sides.deliveries.cancelFeeds();
        return calls.request(Frames.PING, out -> {})
                .handle((count, failure) -> true)
                .thenCompose(handled -> sides.publications.settled());
    }

    /** On the gateway's thread. Nothing touches the session after this. */
    private void leave(WaypostException reason, long expirySeconds, boolean lost) {
        wire.visit().leave(reason);
        wire.run(() -> calls.end(reason));
        Parts sides = parts;
        if (sides == null) {
            shared.remove(this);
            return;
        }
        LOG.debug("{} has lost its connection.", sides.tenancy.session().key);
        long expiry = expirySeconds < 0 ? sides.tenancy.session().expirySeconds() : expirySeconds;
        shared.sessions.leave(sides.tenancy, expiry, lost).thenRun(() -> shared.remove(this));
    }
}
