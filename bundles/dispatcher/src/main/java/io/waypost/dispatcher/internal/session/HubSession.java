package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.Inbox;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.internal.flow.Credit;
import io.waypost.dispatcher.internal.flow.Memory;
import io.waypost.dispatcher.internal.flow.Valve;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.text.Printable;
import io.waypost.transport.Address;
import io.waypost.wire.Challenge;
import io.waypost.wire.Frames;
import io.waypost.wire.Welcome;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A logged-in client: who it is, whether it is alive and keeping up, and where its frames go. */
final class HubSession implements Session, Stage, Valve.Gauge {

    private static final Logger LOG = LoggerFactory.getLogger(HubSession.class);

    final Exchange exchange;
    final Line line;
    final Credit credit;
    final Valve valve = new Valve(this);
    final Inboxes inboxes = new Inboxes(this);
    final Sender sender;
    final String proof;
    final LongAdder requests = new LongAdder();
    private final int number;
    private final Principal principal;
    private final BooleanSupplier admitted;
    private final Instant since = Instant.now();
    private final int heartbeatSeconds;
    private final Lane lane;
    private final AtomicInteger rounds = new AtomicInteger();
    private volatile Permissions permissions;
    private volatile long reportedProgress;
    private long heardBytes;
    private int silentTicks;
    private long hurriedFrom;
    private int hurriedTicks;
    private int ticksToHeartbeat;

    HubSession(
            Exchange exchange,
            Line line,
            int number,
            Challenge.Opened answer,
            Principal principal,
            Permissions permissions,
            BooleanSupplier admitted) {
        this.exchange = exchange;
        this.line = line;
        this.number = number;
        this.principal = principal;
        this.permissions = permissions;
        this.admitted = admitted;
        this.sender = new Sender(
                exchange.limits().hubName(), principal.user(), answer.identity().name());
        this.proof = answer.proof();
        this.heartbeatSeconds = exchange.limits().heartbeatSeconds();
        this.ticksToHeartbeat = Limits.ticks(heartbeatSeconds);
        this.credit = new Credit(line::send);
        this.lane = new Lane(this);
    }

    void start(@Nullable String previousEnd) {
        if (!line.enter(this)) {
            exchange.roster.remove(this);
            return;
        }
        Limits limits = exchange.limits();
        byte[] welcome = new Welcome(
                        sender.hub(),
                        exchange.version,
                        address(),
                        principal.user(),
                        proof,
                        Duration.ofSeconds(heartbeatSeconds),
                        limits.message(),
                        limits.maxTopicBytes(),
                        previousEnd)
                .frame();
        line.outbox.add(welcome, welcome.length);
        credit.renew();
        LOG.info("{} connected from {}.", this, origin());
    }

    @Override
    public int longestFrame() {
        return exchange.limits().longestFrame();
    }

    @Override
    public void frame(int type, ByteReader payload, int size, boolean owned) {
        if (type >= Frames.PING) {
            lane.submit(type, payload, size, owned);
            return;
        }
        switch (type) {
            case Frames.HEARTBEAT -> reportedProgress = payload.readLong();
            case Frames.BACKLOG -> reportedProgress = inboxes.readBacklog(payload);
            case Frames.DONE ->
                line.abort(ErrorCode.CLOSED.because("The client left: "
                        + Printable.quote(Frames.readFailure(payload).getMessage())));
            default ->
                throw ErrorCode.PROTOCOL.because("A client cannot send a frame of type %d here.".formatted(type));
        }
    }

    @Override
    public void endOfRead() {
        lane.endOfRead();
    }

    @Override
    public void drained() {
        valve.releaseIfRoom();
    }

    @Override
    public Memory.Level level() {
        return isOpen() ? line.outbox.level() : Memory.Level.ROOM;
    }

    /** A socket shows progress only in large steps, so the client's own count is heeded too. */
    @Override
    public long progress() {
        return line.outbox.sentBytes() + reportedProgress;
    }

    @Override
    public void tick() {
        int stallSeconds = exchange.limits().stallSeconds();
        String offence = valve.tick(stallSeconds);
        if (offence != null) {
            String reason = "The client's outbox %s.".formatted(offence);
            exchange.sheddings.record(this, reason);
            line.abort(ErrorCode.TOO_SLOW.because(reason));
        } else if (!admitted.getAsBoolean()) {
            disconnect(ErrorCode.LOGIN_FAILED.because("This listener no longer takes anonymous clients."));
        } else {
            // While the hub is not reading, it cannot see listeners drain. That excuses no client that caused it.
            if (!line.isPaused() || lane.isOverdrawn()) {
                inboxes.tick(stallSeconds);
            }
            hurryLargeFrame(stallSeconds);
            lane.tick();
            beat();
        }
    }

    private void beat() {
        if (--ticksToHeartbeat == 0) {
            ticksToHeartbeat = Limits.ticks(heartbeatSeconds);
            line.send(Frames.heartbeat(credit.taken()));
        }
        long received = line.receivedBytes();
        int limit = Welcome.MISSED_HEARTBEATS * heartbeatSeconds;
        if (line.isPaused() || received != heardBytes) {
            heardBytes = received;
            silentTicks = 0;
        } else if (++silentTicks > Limits.ticks(limit)) {
            disconnect(ErrorCode.TIMEOUT.because("The client sent no heartbeat for %d s.".formatted(limit)));
        }
    }

    /** A frame may arrive as slowly as it likes, unless others are waiting for the room that it holds. */
    private void hurryLargeFrame(int stallSeconds) {
        int reserved = exchange.memory.isContended() ? line.reservation() : 0;
        long received = line.receivedBytes();
        if (reserved == 0 || line.isPaused() || received - hurriedFrom >= reserved / 4) {
            hurriedFrom = received;
            hurriedTicks = 0;
        } else if (++hurriedTicks > Limits.ticks(stallSeconds)) {
            String reason =
                    "The client sent under a quarter of a large frame in %d s, while others waited for its room."
                            .formatted(stallSeconds);
            exchange.sheddings.record(this, reason);
            disconnect(ErrorCode.TOO_SLOW.because(reason));
        }
    }

    @Override
    public void ended(WaypostException reason) {
        exchange.roster.remove(this);
        lane.discard();
        valve.releaseIfRoom();
        inboxes.releaseSenders();
        LOG.info("{} disconnected. {}", this, Printable.escape(reason.getMessage()));
    }

    /** A number that no other sender or moment has, as far as any outbox remembers. */
    long nextRound() {
        return (long) number << Integer.SIZE | Integer.toUnsignedLong(rounds.incrementAndGet());
    }

    int number() {
        return number;
    }

    @Override
    public String address() {
        return "c" + number;
    }

    @Override
    public String name() {
        return sender.name();
    }

    @Override
    public Principal principal() {
        return principal;
    }

    @Override
    public Permissions permissions() {
        return permissions;
    }

    void setPermissions(Permissions changed) {
        permissions = changed;
    }

    @Override
    public boolean isOpen() {
        return line.isOpen();
    }

    @Override
    public Inbox openInbox(int id) {
        return inboxes.open(id);
    }

    @Override
    public void notice(String name, Message message) {
        line.send(noticeFrame(name, message));
    }

    static byte[] noticeFrame(String name, Message message) {
        return Frames.frame(Frames.NOTICE, out -> message.writeTo(out.writeText(name)));
    }

    @Override
    public void disconnect(WaypostException reason) {
        line.end(reason);
    }

    private String origin() {
        InetSocketAddress remote = line.connection.remote();
        if (remote == null) {
            return "container";
        }
        Address.Type type = line.connection.isEncrypted() ? Address.Type.TLS : Address.Type.KA;
        return new Address(type, remote.getAddress().getHostAddress(), remote.getPort()).toString();
    }

    Map<String, Object> describe() {
        return Map.of(
                "address", address(),
                "name", name(),
                "user", principal.user(),
                "from", origin(),
                "since", Instant.ofEpochSecond(since.getEpochSecond()).toString(),
                "requests", requests.sum(),
                "deliveries", line.outbox.deliveries(),
                "outboxBytes", line.outbox.weight(),
                "slowed", credit.isHeld());
    }

    @Override
    public String toString() {
        return "%s (user %s, %s)".formatted(Printable.quote(name()), Printable.quote(principal.user()), address());
    }
}
