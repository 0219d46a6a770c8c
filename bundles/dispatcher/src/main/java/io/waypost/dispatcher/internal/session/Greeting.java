package io.waypost.dispatcher.internal.session;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.datagram.DatagramConnection;
import io.waypost.dispatcher.access.Principal;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import io.waypost.transport.LocalTransport;
import io.waypost.wire.Challenge;
import io.waypost.wire.Frames;
import io.waypost.wire.Identity;
import java.net.InetAddress;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stage before a session: the handshake and the login, with the slow steps off the I/O threads. */
final class Greeting implements Stage {

    private static final Logger LOG = LoggerFactory.getLogger(Greeting.class);

    private final Exchange exchange;
    private final Line line;
    private final Entrance entrance;

    /** Set while it is the client's turn, which is the only time that counts towards the identify time-out. */
    private final AtomicReference<@Nullable Challenge> asked = new AtomicReference<>();

    private final AtomicReference<@Nullable Runnable> postponed = new AtomicReference<>();
    private final AtomicInteger clientTicks = new AtomicInteger();
    private final AtomicInteger postponements = new AtomicInteger();
    private volatile @Nullable CompletableFuture<Principal> verdict;
    private volatile @Nullable LoginCheck check;
    private volatile boolean crowdedOut;
    private volatile boolean unidentified;

    private Greeting(Exchange exchange, Line line, Entrance entrance) {
        this.exchange = exchange;
        this.line = line;
        this.entrance = entrance;
    }

    static void remote(Exchange exchange, Line line, Entrance entrance) {
        Greeting greeting = new Greeting(exchange, line, entrance);
        greeting.enter();
        greeting.offload(greeting::challenge);
    }

    static void local(Exchange exchange, Line line, LocalTransport.Caller caller) {
        Challenge.Opened answer =
                new Challenge.Opened(caller.identity(), UUID.randomUUID().toString(), null);
        LocalTransport.Origin origin = caller.origin();
        if (origin == null) {
            Greeting greeting = new Greeting(exchange, line, Entrance.CONTAINER);
            line.enter(greeting);
            greeting.offload(() -> greeting.welcome(answer, Principal.bundle(caller.symbolicName())));
        } else {
            Greeting greeting =
                    new Greeting(exchange, line, Entrance.of(origin.protocol(), origin.remote(), () -> false));
            greeting.enter();
            greeting.offload(() -> greeting.authenticate(answer));
        }
    }

    /** For a client whose gateway will say who it is. */
    static Greeting guest(Exchange exchange, Line line, Entrance entrance) {
        Greeting greeting = new Greeting(exchange, line, entrance);
        greeting.unidentified = true;
        greeting.enter();
        return greeting;
    }

    void identify(Identity identity) {
        unidentified = false;
        Challenge.Opened answer =
                new Challenge.Opened(identity, UUID.randomUUID().toString(), null);
        offload(() -> authenticate(answer));
    }

    /** Takes one of the places for logins under way. */
    private void enter() {
        line.enter(this);
        int limit = exchange.limits().maxPendingLogins();
        Greeting loser = exchange.admission.admit(this, limit);
        if (loser != null) {
            loser.crowdedOut = true;
            loser.line.end(ErrorCode.UNAVAILABLE.because(
                    "The hub has its limit of %d logins under way (maxPendingLogins). Try again.".formatted(limit)));
        }
    }

    InetAddress source() {
        return entrance.source();
    }

    boolean isDawdling() {
        return clientTicks.get() > Ticker.TICKS_A_SECOND;
    }

    private void challenge() {
        Challenge challenge = new Challenge(exchange.keys);
        asked.set(challenge);
        line.send(challenge.frame());
    }

    @Override
    public int longestFrame() {
        return Frames.LONGEST_BEFORE_LOGIN;
    }

    @Override
    public void frame(int type, ByteReader payload, int size, boolean owned) {
        if (type == Frames.DONE) {
            line.abort(Frames.readFailure(payload));
            return;
        }
        Challenge challenge = type == Frames.IDENTITY ? asked.getAndSet(null) : null;
        if (challenge == null) {
            throw ErrorCode.PROTOCOL.because("A frame of type %d came before the login was complete.".formatted(type));
        }
        byte[] sealed = payload.readRest();
        offload(() -> {
            Challenge.Opened answer = challenge.open(ByteReader.of(sealed));
            attempt(() -> authenticate(answer));
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    private void authenticate(Challenge.Opened answer) {
        LoginCheck login = new LoginCheck(
                exchange, answer.identity(), line.connection.peerCertificate(), source(), entrance.anonymousAllowed());
        check = login;
        CompletableFuture<Principal> pending = login.start();
        verdict = pending;
        pending.whenComplete((principal, failure) -> {
            if (failure == null) {
                attempt(() -> welcome(answer, principal));
            } else {
                line.end(WaypostException.from(failure, ErrorCode.FAILED));
            }
        });
    }

    private void welcome(Challenge.Opened answer, Principal principal) {
        Identity identity = answer.identity();
        exchange.roster.retire(identity.previous(), principal);

        if (line.connection instanceof DatagramConnection udp) {
            udp.use(requireNonNull(answer.datagrams()));
        }
        Arrival arrival = new Arrival(
                line,
                identity,
                answer.proof(),
                principal,
                entrance,
                exchange.limits().heartbeatSeconds());
        exchange.roster
                .enrol(
                        principal,
                        (number, permissions) -> identity.hub().isEmpty()
                                ? new HubSession(exchange, arrival, number, permissions)
                                : new LinkSession(
                                        exchange,
                                        arrival,
                                        number,
                                        permissions,
                                        exchange.envoys.carrier(ErrorCode.UNAVAILABLE)::accept))
                .start(exchange.sheddings.reasonFor(principal.user(), identity));
        exchange.admission.leave(this);
    }

    private void offload(Runnable step) {
        exchange.cryptography.execute(() -> attempt(step));
    }

    /** Runs a step, and again each tick for a while if it needs a service that is away. */
    private void attempt(Runnable step) {
        try {
            if (line.isOpen()) {
                step.run();
            }
        } catch (RuntimeException e) {
            WaypostException refusal = WaypostException.from(e, ErrorCode.FAILED);
            if (refusal.code() == ErrorCode.UNAVAILABLE
                    && postponements.incrementAndGet()
                            <= Limits.ticks(exchange.limits().serviceWaitSeconds())) {
                postponed.set(step);
            } else {
                line.end(refusal);
            }
        }
    }

    @Override
    public void tick() {
        Runnable step = postponed.getAndSet(null);
        if (step != null) {
            offload(step);
        }
        LoginCheck login = check;
        WaypostException late = login == null ? null : login.tick();
        if (late != null) {
            line.end(late);
        }
        int seconds = exchange.limits().identifySeconds();
        if ((unidentified || asked.get() != null) && clientTicks.incrementAndGet() > Limits.ticks(seconds)) {
            line.end(ErrorCode.TIMEOUT.because(
                    "The client did not identify itself within %d s (identifySeconds).".formatted(seconds)));
        }
    }

    @Override
    public void ended(WaypostException reason) {
        exchange.admission.leave(this);
        CompletableFuture<Principal> pending = verdict;
        if (pending != null) {
            pending.cancel(false);
        }
        if (reason.code() != ErrorCode.DISCONNECTED && reason.code() != ErrorCode.CLOSED) {
            exchange.losses.count(Losses.Kind.LOGIN_REFUSED, reason);
        }
        if (crowdedOut) {
            exchange.admission.logOverflow(reason);
        } else if (reason.code() == ErrorCode.DISCONNECTED && !line.connection.isEncrypted()) {
            LOG.debug("{} left before logging in.", this);
        } else {
            LOG.warn("Did not admit {}: {}", this, Printable.escape(reason.getMessage()));
        }
    }

    @Override
    public String toString() {
        return Optional.ofNullable(check)
                        .flatMap(LoginCheck::user)
                        .map(user -> "user " + Printable.quote(user))
                        .orElse("a client")
                + " from " + source().getHostAddress();
    }
}
