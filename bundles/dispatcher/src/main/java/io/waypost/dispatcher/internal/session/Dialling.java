package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.text.Printable;
import io.waypost.transport.Address;
import io.waypost.wire.Frames;
import io.waypost.wire.Identify;
import io.waypost.wire.Identity;
import io.waypost.wire.Trust;
import io.waypost.wire.Welcome;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The stage before the session of a hub that this one has dialled: the client's side of the handshake. */
final class Dialling implements Stage {

    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final Line line;
    private final CompletableFuture<byte[]> greeting = new CompletableFuture<>();
    private final CompletableFuture<HubLink> link = new CompletableFuture<>();
    private volatile @Nullable Function<Welcome, LinkSession> onWelcome;

    private Dialling(Line line) {
        this.line = line;
        line.enter(this);
    }

    static HubLink dial(
            Exchange exchange,
            String hub,
            Address address,
            Identity.Login login,
            Trust trust,
            String role,
            Function<HubLink, HubLink.Listener> listener) {
        CompletableFuture<Dialling> made = new CompletableFuture<>();
        Trust.reach(
                address,
                socket -> exchange.transport.dial(socket, trust.engine(address), PATIENCE, connection -> {
                    Line line = exchange.newLine(connection);
                    made.complete(new Dialling(line));
                    return line;
                }));
        Dialling dialling = made.join();
        try {
            return dialling.logIn(hub, Identity.ofHub(exchange.limits().hubName(), login), trust, welcome -> {
                Arrival arrival = new Arrival(
                        dialling.line,
                        Identity.ofHub(welcome.hub(), null),
                        UUID.randomUUID().toString(),
                        Principal.hub(welcome.hub(), Set.of(role)),
                        new Entrance(address.toString(), InetAddress.getLoopbackAddress(), () -> false),
                        (int) Math.max(
                                1,
                                Math.min(
                                        Duration.ofHours(1).toSeconds(),
                                        welcome.heartbeat().toSeconds())));
                return exchange.roster.enrol(
                        arrival.principal(),
                        (number, permissions) -> new LinkSession(exchange, arrival, number, permissions, listener));
            });
        } catch (WaypostException e) {
            dialling.line.abort(e);
            throw e.code().because("%s: %s".formatted(address, e.getMessage()), e);
        }
    }

    private HubLink logIn(String hub, Identity identity, Trust trust, Function<Welcome, LinkSession> session) {
        Identify identify = Identify.read(ByteReader.of(await(greeting, Trust.NO_GREETING)));
        trust.verify(identify.hubKey(), line.connection, identity);
        Identify.Answer answer = identify.answer(identity);
        onWelcome = welcome -> {
            welcome.checkProof(answer.proof());
            if (!welcome.hub().equalsIgnoreCase(hub)) {
                throw ErrorCode.CONFIGURATION.because("The hub there is called %s, and not %s."
                        .formatted(Printable.quote(welcome.hub()), Printable.quote(hub)));
            }
            return session.apply(welcome);
        };
        line.send(answer.frame());
        return await(link, "The hub did not answer the login in time.");
    }

    private static <T> T await(CompletableFuture<T> step, String silence) {
        try {
            return step.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw WaypostException.from(e, ErrorCode.FAILED);
        } catch (TimeoutException e) {
            throw ErrorCode.DISCONNECTED.because(silence, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CLOSED.because("The link is no longer wanted.", e);
        }
    }

    @Override
    public int longestFrame() {
        return Frames.LONGEST_BEFORE_LOGIN;
    }

    /** What comes in the same read as the welcome is credit or a heartbeat, since the other hub waits for this one. */
    @Override
    public void frame(int type, ByteReader payload, int size, boolean owned) {
        Function<Welcome, LinkSession> welcomed = onWelcome;
        if (type == Frames.DONE) {
            line.abort(Frames.readFailure(payload));
        } else if (type == Frames.IDENTIFY) {
            greeting.complete(payload.readRest());
        } else if (type == Frames.WELCOME && welcomed != null) {
            onWelcome = null;
            LinkSession session = welcomed.apply(Welcome.of(Message.read(payload, MessageLimits.WIDEST)));
            if (session.enter()) {
                link.complete(session);
            }
        }
    }

    @Override
    public void tick() {}

    @Override
    public void ended(WaypostException reason) {
        Throwable cause = reason.getCause();
        WaypostException failure = reason;
        if (cause instanceof SSLException) {
            failure = Trust.explain(cause);
        } else if (line.isBroken()) {
            failure = ErrorCode.DISCONNECTED.because(
                    "The connection ended. " + (greeting.isDone() ? "" : Trust.NO_GREETING));
        }
        greeting.completeExceptionally(failure);
        link.completeExceptionally(failure);
    }
}
