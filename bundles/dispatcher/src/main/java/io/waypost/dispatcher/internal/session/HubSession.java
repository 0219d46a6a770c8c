package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.Inbox;
import io.waypost.dispatcher.Outlet;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.internal.flow.Credit;
import io.waypost.dispatcher.internal.flow.Memory;
import io.waypost.dispatcher.internal.flow.Valve;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PeerNames;
import io.waypost.text.Printable;
import io.waypost.wire.Challenge;
import io.waypost.wire.Frames;
import io.waypost.wire.Welcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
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
    final Tally tally = new Tally(this);
    final Answers answers = new Answers(this);
    final Tickets tickets = new Tickets(this);
    final Letterbox letterbox = new Letterbox(this);
    final Deferrals deferrals = new Deferrals(this);
    final Lane lane;
    final String chosenName;
    final String proof;

    private final int number;
    private final Principal principal;
    private final Message attributes;
    private final Entrance entrance;
    private final Instant since = Instant.now();
    private final int heartbeatSeconds;

    private final AtomicInteger rounds = new AtomicInteger();
    private volatile Permissions permissions;
    private volatile Sender sender;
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
            Entrance entrance) {
        this.exchange = exchange;
        this.line = line;
        this.number = number;
        this.principal = principal;
        this.permissions = permissions;
        this.entrance = entrance;
        this.chosenName = answer.identity().name();
        this.attributes = answer.identity().attributes();
        this.sender = new Sender(
                exchange.limits().hubName(), principal.user(), permittedName(), exchange.directory.addressOf(number));
        this.proof = answer.proof();
        this.heartbeatSeconds = exchange.limits().heartbeatSeconds();
        this.ticksToHeartbeat = Limits.ticks(heartbeatSeconds);
        this.credit = new Credit(line::send, tickets::hasIdleAsker);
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
        LOG.info("{} connected from {}.", this, entrance.origin());
        exchange.directory.join(this);
        credit.renew();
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
            case Frames.SETTLE -> lane.overtake(type, payload, size);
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
        } else if (exchange.credentials.isRevoked(principal)) {
            disconnect(ErrorCode.LOGIN_FAILED.because("The client's credential has been revoked."));
        } else if (principal.kind() == Principal.Kind.ANONYMOUS
                && !entrance.anonymousAllowed().getAsBoolean()) {
            disconnect(ErrorCode.LOGIN_FAILED.because("This listener no longer takes anonymous clients."));
        } else {
            // While the hub is not reading, it cannot see listeners drain. That excuses no client that caused it.
            if (!line.isPaused() || lane.isOverdrawn()) {
                inboxes.tick(stallSeconds);
            }
            hurryLargeFrame(stallSeconds);
            lane.tick();
            answers.tick();
            tickets.tick();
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
    public void ended(WaypostException cause) {
        // Other clients are shown it, and an extension may have worded it.
        WaypostException reason = cause.code().because(Printable.escape(cause.getMessage()));
        LOG.info("{} disconnected. {}", this, reason.getMessage());
        if (reason.code() == ErrorCode.PROTOCOL) {
            tally.add(Tally.Count.RECEIVED_CORRUPTED, 1);
        }
        exchange.roster.remove(this);
        exchange.presence.stopAll(this);
        exchange.directory.leave(this, reason);
        exchange.links.drop(this, reason);
        tickets.close(reason);
        answers.discard();
        lane.discard();
        valve.releaseIfRoom();
        inboxes.releaseSenders();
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
        return sender.address();
    }

    @Override
    public String name() {
        return sender.name();
    }

    @Override
    public Sender sender() {
        return sender;
    }

    /** Nobody is turned away for a name, and nobody appears under one that is not theirs to use. */
    private String permittedName() {
        String ownPrefix = principal.user() + "/";
        return (chosenName + "/").startsWith(ownPrefix) || may(Operation.NAME, chosenName)
                ? chosenName
                : ownPrefix + chosenName;
    }

    /** Whether the rules allow that on the clients of a name. */
    boolean may(Operation operation, String clientName) {
        return permissions.allows(operation, PeerNames.asTopic(clientName));
    }

    @Override
    public Message attributes() {
        return attributes;
    }

    @Override
    public PeerInfo seenBy(Session viewer) {
        return view(sender, attributes, viewer);
    }

    static PeerInfo view(Sender who, Message attributes, Session viewer) {
        return new PeerInfo(
                who.address(), who.name(), who.user(), attributes, List.of(viewer.address(), who.hub(), who.address()));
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
        letterbox.review();
        String name = permittedName();
        if (!name.equals(name())) {
            exchange.directory.rename(this, () -> sender = new Sender(sender.hub(), sender.user(), name, address()));
        }
        exchange.links.review(this);
        exchange.presence.review(this);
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
    public Outlet outlet() {
        return deferrals;
    }

    @Override
    public void send(Message message) {
        letterbox.send(message);
    }

    @Override
    public void notice(String name, Message message) {
        queueNotice(name, message);
        line.connection.flush();
    }

    /** For a caller that holds a lock, and flushes once it has let go. */
    void queueNotice(String name, Message message) {
        byte[] frame = Frames.frame(Frames.NOTICE, out -> message.writeTo(out.writeText(name)));
        line.outbox.add(frame, frame.length);
    }

    @Override
    public void disconnect(WaypostException reason) {
        line.end(reason);
    }

    Map<String, Object> describe() {
        return Map.ofEntries(
                Map.entry("address", address()),
                Map.entry("name", name()),
                Map.entry("user", principal.user()),
                Map.entry("attributes", attributes.attributes()),
                Map.entry("from", entrance.origin()),
                Map.entry("since", Instant.ofEpochSecond(since.getEpochSecond()).toString()),
                Map.entry("listening", letterbox.inbox() != null),
                Map.entry("links", exchange.links.describe(this)),
                Map.entry("lastError", tally.lastError()),
                Map.entry("counters", tally.counters()),
                Map.entry("outboxBytes", line.outbox.weight()),
                Map.entry("slowed", credit.isHeld()));
    }

    @Override
    public String toString() {
        return PeerInfo.label(name(), principal.user(), address());
    }
}
