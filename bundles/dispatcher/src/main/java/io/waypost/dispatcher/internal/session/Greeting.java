package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.access.Principal;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import io.waypost.wire.Challenge;
import io.waypost.wire.Frames;
import io.waypost.wire.Identity;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stage before a session: the handshake and the login, with the slow steps off the I/O threads. */
final class Greeting implements Stage {

    private static final Logger LOG = LoggerFactory.getLogger(Greeting.class);

    private final Exchange exchange;
    private final Line line;
    private final InetAddress source;
    private final BooleanSupplier anonymousAllowed;

    /** Set while it is the client's turn, which is the only time that counts towards the identify time-out. */
    private final AtomicReference<@Nullable Challenge> asked = new AtomicReference<>();

    private final AtomicReference<@Nullable Runnable> postponed = new AtomicReference<>();
    private final AtomicInteger clientTicks = new AtomicInteger();
    private final AtomicInteger postponements = new AtomicInteger();
    private volatile @Nullable CompletableFuture<Principal> verdict;
    private volatile String user = "";

    private Greeting(Exchange exchange, Line line, BooleanSupplier anonymousAllowed) {
        InetSocketAddress remote = line.connection.remote();
        this.exchange = exchange;
        this.line = line;
        this.source = remote == null ? InetAddress.getLoopbackAddress() : remote.getAddress();
        this.anonymousAllowed = anonymousAllowed;
    }

    static void remote(Exchange exchange, Line line, BooleanSupplier anonymousAllowed) {
        Greeting greeting = new Greeting(exchange, line, anonymousAllowed);
        line.enter(greeting);
        int limit = exchange.limits().maxPendingLogins();
        Greeting loser = exchange.admission.admit(greeting, limit);
        if (loser != null) {
            loser.line.end(ErrorCode.UNAVAILABLE.because(
                    "The hub has its limit of %d logins under way (maxPendingLogins). Try again.".formatted(limit)));
        }
        greeting.offload(greeting::challenge);
    }

    static void local(Exchange exchange, Line line, String symbolicName) {
        Greeting greeting = new Greeting(exchange, line, () -> false);
        line.enter(greeting);
        greeting.offload(() -> greeting.welcome(
                new Challenge.Opened(
                        new Identity(symbolicName, null, null),
                        UUID.randomUUID().toString()),
                Principal.bundle(symbolicName)));
    }

    InetAddress source() {
        return source;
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
        CompletableFuture<Principal> pending = principalOf(answer.identity());
        verdict = pending;
        pending.whenComplete((principal, failure) -> {
            if (failure == null) {
                attempt(() -> welcome(answer, principal));
            } else {
                line.end(WaypostException.from(failure, ErrorCode.FAILED));
            }
        });
    }

    private CompletableFuture<Principal> principalOf(Identity identity) {
        Identity.Login login = identity.login();
        if (login != null) {
            user = login.user();
            return exchange.roster.authenticator().byPassword(login.user(), login.password(), source);
        }
        X509Certificate certificate = line.connection.peerCertificate();
        if (certificate != null) {
            user = commonName(certificate);
            return exchange.roster.authenticator().byCertificate(user);
        }
        if (!anonymousAllowed.getAsBoolean()) {
            throw ErrorCode.LOGIN_FAILED.because(
                    "This listener takes no anonymous clients. Log in with a user and password.");
        }
        return CompletableFuture.completedFuture(Principal.anonymous());
    }

    private static String commonName(X509Certificate certificate) {
        try {
            List<String> names = new LdapName(
                            certificate.getSubjectX500Principal().getName())
                    .getRdns().stream()
                            .filter(part -> part.getType().equalsIgnoreCase("CN"))
                            .map(part -> String.valueOf(part.getValue()))
                            .toList();
            if (names.size() != 1) {
                throw ErrorCode.LOGIN_FAILED.because(
                        "A client's certificate must have one common name, which is its user.");
            }
            return names.get(0);
        } catch (InvalidNameException e) {
            throw ErrorCode.LOGIN_FAILED.because("The subject of the client's certificate is malformed.", e);
        }
    }

    private void welcome(Challenge.Opened answer, Principal principal) {
        Identity identity = answer.identity();
        exchange.roster.retire(identity.previous(), principal);
        BooleanSupplier admitted = principal.kind() == Principal.Kind.ANONYMOUS ? anonymousAllowed : () -> true;
        exchange.roster
                .enrol(
                        principal,
                        (number, permissions) ->
                                new HubSession(exchange, line, number, answer, principal, permissions, admitted))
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
        int seconds = exchange.limits().identifySeconds();
        if (asked.get() != null && clientTicks.incrementAndGet() > Limits.ticks(seconds)) {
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
        if (reason.code() == ErrorCode.DISCONNECTED && !line.connection.isEncrypted()) {
            LOG.debug("{} left before logging in.", this);
        } else {
            LOG.warn("Did not admit {}: {}", this, reason.getMessage());
        }
    }

    @Override
    public String toString() {
        return (user.isEmpty() ? "a client" : "user " + Printable.quote(user)) + " from " + source.getHostAddress();
    }
}
