package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.internal.flow.Memory;
import io.waypost.message.Message;
import io.waypost.wire.Names;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Which sessions are linked, and so may message each other by address whatever the rules say. Any thread may call it. */
final class Links {

    /** A link, and the one of its ends that asked for it, unless an extension made it. */
    private record Link(@Nullable HubSession asker) {}

    private final Exchange exchange;
    private final Map<HubSession, Map<HubSession, Link>> links = new ConcurrentHashMap<>();
    private int count;

    Links(Exchange exchange) {
        this.exchange = exchange;
    }

    private Map<HubSession, Link> of(HubSession session) {
        return links.getOrDefault(session, Map.of());
    }

    boolean exists(HubSession one, HubSession other) {
        return of(one).containsKey(other);
    }

    /** A group of attributes for each of its partners. */
    List<Map<String, String>> describe(HubSession session) {
        return partnersOf(session).stream()
                .map(partner -> Map.of(
                        "address",
                        partner.address(),
                        "name",
                        partner.name(),
                        "user",
                        partner.principal().user()))
                .toList();
    }

    private List<HubSession> partnersOf(HubSession session) {
        return Directory.oldestFirst(of(session).keySet());
    }

    /** Does nothing if the two are linked already. */
    void link(HubSession one, HubSession other, boolean asked) {
        if (one.equals(other)) {
            throw ErrorCode.INVALID.because("A client cannot be linked with itself.");
        }
        synchronized (this) {
            for (HubSession end : List.of(one, other)) {
                if (!end.isOpen()) {
                    throw ErrorCode.UNDELIVERABLE.because("%s has left.".formatted(end));
                }
            }
            if (exists(one, other)) {
                return;
            }
            checkRoom(other);
            Link link = new Link(asked ? one : null);
            attach(one, other, link);
            attach(other, one, link);
            count++;
        }
        one.line.connection.flush();
        other.line.connection.flush();
    }

    private void checkRoom(HubSession other) {
        int limit = exchange.limits().maxLinks();
        if (count >= limit) {
            throw ErrorCode.LIMIT.because("The hub has its limit of %d links (maxLinks).".formatted(limit));
        }
        // Notices spend no credit, so linking and unlinking in a loop could otherwise fill an outbox without end.
        if (other.level() == Memory.Level.BRIMMING) {
            throw ErrorCode.UNDELIVERABLE.because("%s is too far behind to be linked.".formatted(other));
        }
    }

    /** Notices are queued under the lock, to keep their order, and flushed outside it. */
    private void attach(HubSession owner, HubSession partner, Link link) {
        links.computeIfAbsent(owner, none -> new ConcurrentHashMap<>(1)).put(partner, link);
        owner.queueNotice(Names.LINKED, Message.of(partner.seenBy(owner).toGroup()));
    }

    /** Returns whether there was a link. */
    boolean unlink(HubSession one, HubSession other, String reason) {
        synchronized (this) {
            if (!exists(one, other)) {
                return false;
            }
            detach(one, other, reason);
            detach(other, one, reason);
            count--;
        }
        one.line.connection.flush();
        other.line.connection.flush();
        return true;
    }

    private void detach(HubSession owner, HubSession partner, String reason) {
        links.computeIfPresent(owner, (same, partners) -> {
            partners.remove(partner);
            return partners.isEmpty() ? null : partners;
        });
        exchange.directory.changed();
        if (owner.isOpen()) {
            owner.queueNotice(Names.UNLINKED, Message.of("address", partner.address(), "reason", reason));
        }
    }

    /** For a session that is no longer open, and so gets no new link. */
    void drop(HubSession session, WaypostException reason) {
        List<HubSession> partners;
        synchronized (this) {
            partners = partnersOf(session);
        }
        partners.forEach(partner -> unlink(session, partner, reason.getMessage()));
    }

    /** Ends the links that this session asked for and could not ask for now. */
    void review(HubSession session) {
        of(session).forEach((partner, link) -> {
            if (session.equals(link.asker) && !session.may(Operation.LINK, partner.name())) {
                unlink(session, partner, "The rules no longer allow the link.");
            }
        });
    }
}
