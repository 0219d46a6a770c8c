package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Operation;
import io.waypost.peer.PeerNames;
import io.waypost.peer.PresenceChange;
import io.waypost.text.Printable;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds sessions by address and by name, and says who may reach them. Any thread may call it; look-ups take no lock. */
final class Directory {

    private static final int CANDIDATES_SHOWN = 50;

    /** Makes an address from before a restart, or from another hub, fit no client here. */
    private final String addressPrefix = PeerNames.ADDRESS_MARK
            + Long.toString(new SecureRandom().nextLong(36L * 36 * 36 * 36 * 36, 36L * 36 * 36 * 36 * 36 * 36), 36)
            + ".";

    private final Exchange exchange;
    private final Map<String, HubSession> byAddress = new ConcurrentHashMap<>();
    private final Map<String, Set<HubSession>> byName = new ConcurrentHashMap<>();
    private final AtomicLong version = new AtomicLong();

    Directory(Exchange exchange) {
        this.exchange = exchange;
    }

    String addressOf(int number) {
        return addressPrefix + number;
    }

    /** Changes whenever an earlier answer of {@link #inboxFor} may have, other than by a change of the sender's rules. */
    long version() {
        return version.get();
    }

    void changed() {
        version.incrementAndGet();
    }

    /** Under one lock with {@link #leave}, so that everyone hears of the two in that order, or of neither. */
    synchronized void join(HubSession session) {
        if (session.isOpen() && !session.isHub()) {
            byAddress.put(session.address(), session);
            enter(session, "It connected.");
            exchange.extensions.events.tell(listener -> listener.opened(session));
        }
    }

    synchronized void leave(HubSession session, WaypostException reason) {
        if (byAddress.remove(session.address()) != null) {
            exit(session, reason.getMessage());
            exchange.extensions.events.tell(listener -> listener.closed(session, reason));
        } else if (session instanceof EnvoySession || session.entrance.equals(Entrance.STAND_IN)) {
            // Handlers may have kept something for it.
            exchange.extensions.events.tell(listener -> listener.closed(session, reason));
        }
    }

    /** Watchers see the old name leave and the new one join. */
    synchronized void rename(HubSession session, Runnable change) {
        boolean present = byAddress.containsKey(session.address());
        String reason = "The rules have changed its name.";
        if (present) {
            exit(session, reason);
        }
        change.run();
        if (present) {
            enter(session, reason);
        }
    }

    private void enter(HubSession session, String reason) {
        byName.computeIfAbsent(session.name(), name -> ConcurrentHashMap.newKeySet(1))
                .add(session);
        changed();
        exchange.presence.report(PresenceChange.Kind.JOINED, Card.of(session), reason);
    }

    private void exit(HubSession session, String reason) {
        byName.computeIfPresent(session.name(), (name, holders) -> {
            holders.remove(session);
            return holders.isEmpty() ? null : holders;
        });
        changed();
        exchange.presence.report(PresenceChange.Kind.LEFT, Card.of(session), reason);
    }

    /** Oldest first. */
    List<HubSession> all() {
        return oldestFirst(byAddress.values());
    }

    List<HubSession> find(String target) {
        return PeerNames.isAddress(target)
                ? Stream.ofNullable(byAddress.get(target)).toList()
                : oldestFirst(byName.getOrDefault(target, Set.of()));
    }

    static List<HubSession> oldestFirst(Collection<HubSession> sessions) {
        return sessions.stream()
                .sorted(Comparator.comparingInt(HubSession::number))
                .toList();
    }

    /** Returns where the sender's message goes, or null while the addressee may be about to listen. */
    @Nullable
    HubInbox inboxFor(HubSession sender, String target) {
        HubSession only = PeerNames.isAddress(target) ? byAddress.get(target) : onlyOneCalled(target);
        HubInbox inbox = only == null ? null : only.letterbox.inbox();
        return inbox != null && sender.may(Operation.SEND, inbox.session.name()) ? inbox : search(sender, target);
    }

    private @Nullable HubSession onlyOneCalled(String name) {
        Iterator<HubSession> holders = byName.getOrDefault(name, Set.of()).iterator();
        HubSession first = holders.hasNext() ? holders.next() : null;
        return holders.hasNext() ? null : first;
    }

    /** For all but the usual case, which is one client that listens and that a rule lets the sender reach. */
    private @Nullable HubInbox search(HubSession sender, String target) {
        List<HubSession> found = reachable(sender, Operation.SEND, target);
        List<HubInbox> open = found.stream()
                .map(other -> other.letterbox.inbox())
                .filter(Objects::nonNull)
                .toList();
        if (found.isEmpty()) {
            throw ErrorCode.UNDELIVERABLE.because(absence(target) + exchange.envoys.hint(sender, target));
        }
        if (!open.isEmpty()) {
            theOnly(target, open.stream().map(inbox -> inbox.session).toList());
            return open.getFirst();
        }
        // One that has opened since the look above is found the next time.
        if (found.stream().anyMatch(other -> other.letterbox.mayOpenSoon() || other.letterbox.inbox() != null)) {
            return null;
        }
        throw ErrorCode.UNDELIVERABLE.because(
                "%s is not listening for addressed messages.".formatted(Printable.quote(target)));
    }

    /** Among several of a name, it is the one that listens. */
    HubSession partnerFor(HubSession asker, String target) {
        List<HubSession> found = reachable(asker, Operation.LINK, target);
        List<HubSession> listening =
                found.stream().filter(other -> other.letterbox.inbox() != null).toList();
        return theOnly(target, listening.isEmpty() ? found : listening);
    }

    /** Someone who may not reach a name is not told whether it is there. */
    private List<HubSession> reachable(HubSession actor, Operation operation, String target) {
        List<HubSession> found = find(target);
        boolean allowed = PeerNames.isAddress(target)
                ? found.stream()
                        .allMatch(other -> actor.may(operation, other.name())
                                || (operation == Operation.SEND && exchange.links.exists(actor, other)))
                : actor.may(operation, target);
        if (!allowed
                && operation == Operation.SEND
                && found.stream().anyMatch(other -> exchange.links.exists(actor, other))) {
            throw ErrorCode.DENIED.because("The link with %s lets this client send to its address, and not to its name."
                    .formatted(Printable.quote(target)));
        }
        if (!allowed) {
            throw operation.denial(actor.principal(), target);
        }
        return found;
    }

    private static String absence(String target) {
        return "No client %s %s."
                .formatted(PeerNames.isAddress(target) ? "has the address" : "is called", Printable.quote(target));
    }

    static HubSession theOnly(String target, List<HubSession> candidates) {
        if (candidates.isEmpty()) {
            throw ErrorCode.UNDELIVERABLE.because(absence(target));
        }
        if (candidates.size() > 1) {
            throw ErrorCode.AMBIGUOUS.because("%d clients are called %s. Use the address of one: %s%s"
                    .formatted(
                            candidates.size(),
                            Printable.quote(target),
                            candidates.stream()
                                    .limit(CANDIDATES_SHOWN)
                                    .map(HubSession::address)
                                    .collect(Collectors.joining(" ")),
                            candidates.size() > CANDIDATES_SHOWN ? " and more" : ""));
        }
        return candidates.getFirst();
    }
}
