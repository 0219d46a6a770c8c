package io.waypost.console.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.client.Hubs;
import io.waypost.dispatcher.Sessions;
import io.waypost.message.Message;
import io.waypost.time.Threads;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Logs HTTP clients in to the hub. A password holds for its connection, and each new connection goes through the hub's own login, so guessing
 * is as slow here as anywhere. The page trades its password for a token, and there are no cookies, which a browser would send to every port
 * of the host. Any thread may call it.
 */
final class Visitors implements AutoCloseable {
    private static final int MOST_SESSIONS_A_USER = 32;
    private static final int TOKEN_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** {@code authorization} is the header that it came with. */
    private record Login(String authorization, Visitor visitor) {}

    private final Sessions sessions;
    private final Map<String, Login> byConnection = new ConcurrentHashMap<>();
    private final Map<String, Visitor> byToken = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable Hubs> hubs = new AtomicReference<>();
    private final ExecutorService closer = Threads.bounded("console-logout", 2);
    private volatile Duration longestIdle = Duration.ZERO;

    Visitors(Sessions sessions) {
        this.sessions = sessions;
    }

    void setLongestIdle(Duration idle) {
        longestIdle = idle;
    }

    void use(Hubs service) {
        hubs.set(service);
    }

    void lose(Hubs service) {
        hubs.compareAndSet(service, null);
    }

    Hubs hubs() {
        Hubs current = hubs.get();
        if (current == null) {
            throw ErrorCode.UNAVAILABLE.because("The hub is not ready. waypost:status in its shell shows why.");
        }
        return current;
    }

    private static Optional<String> credentials(Call call, String scheme) {
        return Optional.ofNullable(call.request.getHeader("Authorization"))
                .filter(header -> header.regionMatches(true, 0, scheme + " ", 0, scheme.length() + 1))
                .map(header -> header.substring(scheme.length()).strip());
    }

    /** Blocks while a password is checked. */
    Visitor of(Call call) {
        Visitor visitor = credentials(call, "Bearer").map(this::ofToken).orElseGet(() -> ofPassword(call));
        visitor.use(1);
        call.atEnd(() -> visitor.use(-1));
        return visitor;
    }

    private Visitor ofToken(String token) {
        Visitor visitor = byToken.get(token);
        if (visitor == null) {
            throw ErrorCode.LOGIN_FAILED.because("The session has ended. Log in again.");
        }
        visitor.checkOpen();
        return visitor;
    }

    private Visitor ofPassword(Call call) {
        String connection = call.request.getServletConnection().getConnectionId();
        String authorization = credentials(call, "Basic").orElse("");
        Login known = byConnection.get(connection);

        if (known != null
                && known.visitor.isOpen()
                && MessageDigest.isEqual(known.authorization.getBytes(UTF_8), authorization.getBytes(UTF_8))) {
            return known.visitor;
        }
        connectionClosed(connection);
        Visitor visitor = logIn(call, "http");
        byConnection.put(connection, new Login(authorization, visitor));
        return visitor;
    }

    private Visitor logIn(Call call, String name) {
        String[] login =
                credentials(call, "Basic").map(Visitors::decode).orElse("").split(":", 2);
        if (login.length < 2) {
            throw ErrorCode.LOGIN_FAILED.because("Log in as a user of the hub, as with curl -u USER.");
        }

        InetSocketAddress remote = new InetSocketAddress(call.request.getRemoteAddr(), call.request.getRemotePort());
        Hubs.Guest guest = new Hubs.Guest(name, Message.EMPTY, login[0], login[1], call.request.getScheme(), remote);
        return new Visitor(guest.user(), hubs().connect(guest), sessions);
    }

    private static String decode(String base64) {
        try {
            return new String(Base64.getDecoder().decode(base64), UTF_8);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.LOGIN_FAILED.because("The user and password are not in Base64.", e);
        }
    }

    /** Returns the token of a new session. A user's least used one makes room for it. */
    String openSession(Call call) {
        Visitor visitor = logIn(call, "console");
        byte[] random = new byte[TOKEN_BYTES];
        RANDOM.nextBytes(random);
        String token = HexFormat.of().formatHex(random);
        byToken.put(token, visitor);
        byToken.entrySet().stream()
                .filter(session -> session.getValue().user.equals(visitor.user))
                .map(session -> Map.entry(session.getKey(), session.getValue().idle()))
                .sorted(Map.Entry.comparingByValue())
                .skip(MOST_SESSIONS_A_USER)
                .forEach(session -> end(byToken.remove(session.getKey()), "The user has too many console sessions."));
        return token;
    }

    void closeSession(Call call) {
        credentials(call, "Bearer").ifPresent(token -> end(byToken.remove(token), "The user has logged out."));
    }

    /** It never blocks. */
    void connectionClosed(String connection) {
        Optional.ofNullable(byConnection.remove(connection))
                .ifPresent(login -> end(login.visitor, "The HTTP connection has ended."));
    }

    private void end(@Nullable Visitor visitor, String explanation) {
        if (visitor != null) {
            closer.execute(() -> visitor.close(explanation));
        }
    }

    /** Ends those that nobody uses, such as that of a connection which closed while it was logging in. */
    void sweep() {
        byConnection.forEach((connection, login) -> {
            if (login.visitor.idle().compareTo(WebServer.IDLE_CONNECTION.multipliedBy(2)) > 0) {
                connectionClosed(connection);
            }
        });
        byToken.forEach((token, visitor) -> {
            if (visitor.idle().compareTo(longestIdle) > 0) {
                end(byToken.remove(token), "The console session has been idle for too long.");
            }
        });
    }

    @Override
    public void close() {
        closer.shutdown();
        Stream.concat(byToken.values().stream(), byConnection.values().stream().map(Login::visitor))
                .forEach(visitor -> visitor.close("The console is stopping."));
    }
}
