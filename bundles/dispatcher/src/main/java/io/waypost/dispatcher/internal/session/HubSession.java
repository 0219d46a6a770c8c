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
import io.waypost.wire.Frames;
import io.waypost.wire.Welcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A logged-in client: who it is, whether it is alive and keeping up, and where its frames go. */
sealed class HubSession implements Session, Stage, Valve.Gauge permits LinkSession, EnvoySession {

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

    final Entrance entrance;

    /** The other hubs to whose clients it has written, and from which alone a message of its may come back. */
    final Set<String> hubsWrittenTo = new CopyOnWriteArraySet<>();

    private final int number;
    private final Principal principal;
    private final Message attributes;
    private final boolean isHub;
    private final Instant since = Instant.now();
    private final Pulse pulse;
    private final AtomicInteger rounds = new AtomicInteger();
    private volatile Permissions permissions;
    private volatile Sender sender;
    private volatile long reportedProgress;

    HubSession(Exchange exchange, Arrival arrival, int number, Permissions permissions) {
        this.exchange = exchange;
        this.line = arrival.line();
        this.number = number;
        this.principal = arrival.principal();
        this.permissions = permissions;
        this.entrance = arrival.entrance();
        this.chosenName = arrival.identity().name();
        this.attributes = arrival.identity().attributes();
        this.isHub = arrival.identity().hub().isPresent();
        this.sender = new Sender(
                exchange.limits().hubName(), principal.user(), permittedName(), exchange.directory.addressOf(number));
        this.proof = arrival.proof();
        this.pulse = new Pulse(this, arrival.heartbeatSeconds());
        this.credit = new Credit(line::send, tickets::hasIdleAsker);
        this.lane = new Lane(this);
    }

    /** Whether it is a link or an envoy, which presence does not show. */
    final boolean isHub() {
        return isHub;
    }

    /** What a sentence about its other end starts with. */
    String noun() {
        return "The client";
    }

    /** The hubs that its messages have passed after their first. */
    List<String> passed() {
        return List.of();
    }

    /** What holds those who send to it. */
    Valve sendersValve() {
        return valve;
    }

    /** Returns false if its line has ended. */
    final boolean enter() {
        boolean entered = line.enter(this);
        if (!entered) {
            exchange.roster.remove(this);
        }
        return entered;
    }

    void start(@Nullable String previousEnd) {
        if (!enter()) {
            return;
        }
        if (line.connection instanceof Guest guest) {
            guest.admit(this);
        }
        Limits limits = exchange.limits();
        byte[] welcome = new Welcome(
                        sender.hub(),
                        exchange.version,
                        address(),
                        principal.user(),
                        proof,
                        Duration.ofSeconds(pulse.seconds),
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
            case Frames.LOST -> answers.lost(payload);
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
        tally.tick();
        int stallSeconds = exchange.limits().stallSeconds();
        String offence = valve.tick(stallSeconds);
        if (offence != null) {
            String reason = "The client's outbox %s.".formatted(offence);
            exchange.sheddings.record(this, "full_outbox", reason);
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
            lane.tick();
            answers.tick();
            tickets.tick();
            pulse.tick(stallSeconds);
        }
    }

    @Override
    public void ended(WaypostException cause) {
        // Other clients are shown it, and an extension may have worded it.
        WaypostException reason = cause.code().because(Printable.escape(cause.getMessage()));
        if (!entrance.equals(Entrance.STAND_IN)) {
            LOG.info("{} disconnected. {}", this, reason.getMessage());
            exchange.losses.count(Losses.Kind.DISCONNECTED, reason);
        }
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
        return isHub || (chosenName + "/").startsWith(ownPrefix) || may(Operation.NAME, chosenName)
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
        return Card.of(this).seenBy(viewer);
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
    public boolean isTranslated() {
        return line.connection instanceof Guest;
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
                Map.entry("messagesASecond", tally.rate()),
                Map.entry("lost", tally.lost()),
                Map.entry("listenersBehind", inboxes.behind()),
                Map.entry("outboxBytes", line.outbox.weight()),
                Map.entry("slowed", credit.isHeld()));
    }

    @Override
    public String toString() {
        return PeerInfo.label(name(), principal.user(), address());
    }
}
