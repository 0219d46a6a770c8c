package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Authenticator;
import io.waypost.dispatcher.access.Authorizer;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.internal.extension.SessionEvents;
import io.waypost.text.Printable;
import io.waypost.wire.Excerpt;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The open sessions, and the auth services that keep their permissions current. Any thread may call it. */
public final class Roster {

    private final SessionEvents events;
    private final Map<String, Long> departed = new ConcurrentHashMap<>(Tally.ZEROS);
    private final Map<String, Long> reported = new ConcurrentHashMap<>();
    private final Map<String, HubSession> byProof = new ConcurrentHashMap<>();
    private final Collection<HubSession> sessions = byProof.values();
    private final AtomicInteger lastNumber = new AtomicInteger();
    private final AtomicReference<@Nullable Authenticator> authenticator = new AtomicReference<>();
    private final Runnable onChange = this::refresh;
    private @Nullable Authorizer authorizer;
    private volatile boolean guarded;

    Roster(SessionEvents events) {
        this.events = events;
    }

    public void setAuthenticator(Authenticator service) {
        authenticator.set(service);
    }

    public void unsetAuthenticator(Authenticator service) {
        authenticator.compareAndSet(service, null);
    }

    /** Requests pass again only once every session has this authorizer's permissions. */
    public synchronized void setAuthorizer(Authorizer service) {
        authorizer = service;
        service.addChangeListener(onChange);
        refresh();
        guarded = true;
    }

    public synchronized void unsetAuthorizer(Authorizer service) {
        service.removeChangeListener(onChange);
        if (service.equals(authorizer)) {
            guarded = false;
            authorizer = null;
        }
    }

    public boolean hasAuth() {
        return guarded && authenticator.get() != null;
    }

    void checkGuarded() {
        if (!guarded) {
            throw authAway();
        }
    }

    Authenticator authenticator() {
        Authenticator service = authenticator.get();
        if (service == null) {
            throw authAway();
        }
        return service;
    }

    synchronized Principal lasting(Principal principal) {
        if (authorizer == null) {
            throw authAway();
        }
        return authorizer.lasting(principal);
    }

    /** Those of a client that is that user, or else those that the user would have. */
    public synchronized Permissions permissionsOf(String user) {
        if (authorizer == null) {
            throw authAway();
        }
        for (HubSession session : sessions) {
            if (!(session instanceof EnvoySession) && session.principal().user().equals(user)) {
                return session.permissions();
            }
        }
        Principal principal = Principal.named(user);
        if (principal.kind() == Principal.Kind.ACCOUNT && !authorizer.hasAccount(user)) {
            throw ErrorCode.NOT_FOUND.because(
                    "The hub has no user %s, and nobody is connected as that. See waypost:user-list."
                            .formatted(Printable.quote(user)));
        }
        return authorizer.permissionsOf(principal);
    }

    private static WaypostException authAway() {
        return ErrorCode.UNAVAILABLE.because(
                "The hub's auth service is not running, so nothing is let through. Start the waypost-auth feature.");
    }

    /** Makes a session under the lock, so that no change of rules can pass it by. */
    synchronized <S extends HubSession> S enrol(Principal principal, BiFunction<Integer, Permissions, S> maker) {
        if (authorizer == null) {
            throw authAway();
        }
        Permissions permissions = authorizer.permissionsOf(principal);
        return enrolUnchecked(number -> maker.apply(number, permissions));
    }

    /** Alone, it is for a session that no rule concerns. */
    <S extends HubSession> S enrolUnchecked(IntFunction<S> maker) {
        S session = maker.apply(lastNumber.incrementAndGet());
        byProof.put(session.proof, session);
        return session;
    }

    /** Ends the connection that a returning client has given up, so that nothing sent on it overtakes what is sent next. */
    void retire(@Nullable String proof, Principal returning) {
        HubSession old = proof == null ? null : byProof.get(proof);
        if (old != null && old.principal().user().equals(returning.user())) {
            old.line.abort(ErrorCode.DISCONNECTED.because("The client came back on another connection."));
        }
    }

    void remove(HubSession session) {
        byProof.remove(session.proof);
        session.tally.counters().forEach((name, count) -> departed.merge(name, count, Long::sum));
    }

    private synchronized void refresh() {
        if (authorizer == null) {
            return;
        }
        for (HubSession session : sessions) {
            try {
                if (!(session instanceof EnvoySession)) {
                    session.setPermissions(authorizer.permissionsOf(session.principal()));
                }
            } catch (RuntimeException e) {
                session.disconnect(WaypostException.from(e, ErrorCode.FAILED));
            }
        }
        sessions.forEach(session -> events.tell(listener -> listener.permissionsChanged(session)));
    }

    public int size() {
        return sessions.size();
    }

    /** The counters of every session that there has been, added up. */
    public Map<String, Long> totals() {
        Map<String, Long> totals = new HashMap<>(departed);
        sessions.forEach(
                session -> session.tally.counters().forEach((name, count) -> totals.merge(name, count, Long::sum)));
        // A session that is just leaving is in neither sum, and a counter that fell would look like a restart.
        totals.replaceAll((name, total) -> reported.merge(name, total, Math::max));
        return totals;
    }

    /** A group of attributes for each session. */
    public List<Map<String, Object>> describe(ClientOrder order, Excerpt excerpt) {
        return order.sort(sessions.stream()
                        .filter(session -> excerpt.finds(
                                session.name(), session.principal().user(), session.address())))
                .limit(excerpt.count())
                .map(HubSession::describe)
                .toList();
    }
}
